/**
 * @import {Sum} from '../amounts.js'
 * @import {Content} from '../card.js'
 * @import {Cell} from '../csv.js'
 * @import {Column} from '../figure-table.js'
 */
import {amountIn, currenciesOf, money, revenueColumns, titleIn} from '../amounts.js';
import {h} from '../dom.js';
import {figureTable} from '../figure-table.js';
import {percent} from '../format.js';
import {meter} from '../meter.js';
import {splitName} from '../splits.js';

/**
 * @typedef {Sum & {users: number, converted: number, rate: number, low: number, high: number,
 *     pValue?: number | null}} Arm
 * @typedef {{arms: Record<string, Arm>, sampleRatioPValue?: number | null}} Group
 * @typedef {Group & {by?: Record<string, Group>}} Results
 */

const SIGNIFICANT = 0.05;
/** Every experiment is checked on every look, so only a very unlikely split is called a fault. */
const LOPSIDED = 0.001;

/**
 * The table of all users, and one for each value of a split.
 *
 * @param {Results} results
 * @param {string} control
 * @param {string} by
 * @returns {{body: Content['body'], cells: Cell[][]}}
 */
export function armTables(results, control, by) {
  const currencies = currenciesOf(Object.values(results.arms));
  const size = (/** @type {Group} */ {arms}) => Object.values(arms).reduce((sum, {users}) => sum + users, 0);
  const groups = Object.entries(results.by ?? {})
    .filter(([, group]) => size(group) > 0)
    .sort(([, a], [, b]) => size(b) - size(a));
  const all = armTable(results, control, currencies);
  const parts = groups.map(([value, group]) => ({value, ...armTable(group, control, currencies)}));
  const [headings, ...rows] = all.cells;
  return {
    body: [
      (results.sampleRatioPValue ?? 1) < LOPSIDED &&
        h(
          'p',
          {class: 'notice warning'},
          h('strong', {}, 'The arms’ sizes do not fit their weights.'),
          ' Unless the weights were changed, enrolment is at fault and these results may mislead.',
        ),
      all.element,
      ...parts.map(({value, element}) =>
        h('div', {class: 'group'}, h('h3', {}, `${splitName(by)}: ${value}`), element),
      ),
      h(
        'p',
        {class: 'footnote'},
        'A difference is called real at p < 0.05. Fix the end date in advance: stopping at the first good result, or ',
        'comparing many arms or groups, finds more differences than there are.',
      ),
    ],
    cells: by
      ? [
          [splitName(by), ...headings],
          ...[{value: 'All', ...all}, ...parts].flatMap(({value, cells}) =>
            cells.slice(1).map((row) => [value, ...row]),
          ),
        ]
      : [headings, ...rows],
  };
}

/**
 * @param {Group} group
 * @param {string} control
 * @param {string[]} currencies
 */
function armTable({arms}, control, currencies) {
  const names = [control, ...Object.keys(arms).filter((name) => name !== control)];
  const widest = 1.1 * Math.max(...Object.values(arms).map(({users, high}) => (users ? high : 0)));
  const base = arms[control];
  /** @type {Column<Arm & {name: string}>[]} */
  const columns = [
    {
      title: 'Arm',
      value: ({name}) => name,
      show: (name) => [h('strong', {}, name), ' ', name === control && h('span', {class: 'badge'}, 'Control')],
    },
    {title: 'Rate', value: ({users, rate}) => (users ? percent(rate) : null), show: (rate) => h('b', {}, rate)},
    {title: 'Users', value: ({users}) => users},
    {title: 'Converted', value: ({converted}) => converted},
    {
      title: '95% interval',
      value: ({users, low, high}) => (users ? `${percent(low)} to ${percent(high)}` : null),
      show: (text, {low, rate, high}) => [
        meter('interval', {low: low / widest, rate: rate / widest, high: high / widest}),
        h('span', {class: 'footnote'}, text),
      ],
    },
    {
      title: 'Against control',
      value: (arm) => (arm.name === control ? '' : lift(arm, base)),
      show: (rise) => rise && (rise.startsWith('-') ? rise.replace('-', '−') : `+${rise}`),
    },
    {
      title: 'p-value',
      value: ({name, pValue}) => (name === control ? '' : pValue),
      show: (p, arm) => p !== '' && verdict(arm, base, p),
    },
    ...currencies.map((currency) => ({
      title: titleIn('Per user', currency, currencies),
      value: (/** @type {Arm} */ arm) => (arm.users ? Number((amountIn(arm, currency) / arm.users).toFixed(6)) : null),
      show: (/** @type {number} */ amount) => money(amount),
    })),
    ...revenueColumns(currencies),
  ];
  return figureTable(
    'Arms',
    columns,
    names.map((name) => ({...arms[name], name})),
  );
}

/**
 * @param {Arm} arm
 * @param {Arm} control
 */
function lift(arm, control) {
  return arm.users > 0 && control.rate > 0 ? percent(arm.rate / control.rate - 1) : null;
}

/**
 * @param {Arm} arm
 * @param {Arm} control
 * @param {number} pValue
 */
function verdict({rate}, control, pValue) {
  const [tone, text] =
    pValue >= SIGNIFICANT ? ['', 'No clear difference'] : rate > control.rate ? ['good', 'Higher'] : ['bad', 'Lower'];
  const p = pValue < 0.001 ? 'p < 0.001' : `p = ${pValue.toFixed(3)}`;
  return [h('span', {class: `badge ${tone}`}, text), ' ', h('span', {class: 'footnote'}, p)];
}
