/**
 * @import {App} from '../apps.js'
 * @import {Content} from '../card.js'
 */
import {h, scrolling} from '../dom.js';
import {capital, fullDay, shortMonth, span, whole} from '../format.js';
import {parameter} from '../location.js';
import {firstTouchName, splitsOf} from '../splits.js';
import {setting} from './filters.js';

/**
 * @typedef {object} Cohort
 * @property {string} from
 * @property {string} to
 * @property {number} size
 * @property {number[]} retained
 * @property {number[]} [amounts]
 * @property {number} complete how many of its figures are of periods that have ended
 * @property {boolean} partial
 *
 * @typedef {{cohorts: Cohort[], by?: Record<string, {cohorts: Cohort[]}>, exact: boolean}} Cohorts
 */

/**
 * @typedef {object} Measure what the cells of a table of cohorts say
 * @property {string} label
 * @property {(cohort: Cohort) => number[]} values one for each period, which can be added up over cohorts
 * @property {(value: number, size: number) => string} text
 * @property {(value: number, size: number) => string} title
 * @property {boolean} perUser whether the text is relative to the size
 * @property {number} hottest the value per user that gets the full colour
 *
 * @typedef {{value: number, size: number, partial?: boolean, pooled?: boolean}} Figure
 * @typedef {{name: string, title?: string, size: number, figures: Figure[]}} Row
 */

/** @param {App} app */
export function cohortRowsPicker(app) {
  return setting('Rows', 'cohortBy', [
    ['', 'By date'],
    ...splitsOf(app).map((by) => /** @type {[string, string]} */ ([by, `By ${firstTouchName(by)}`])),
  ]);
}

/**
 * Those who signed up come back with any event, where the service would wait for the same one.
 *
 * @param {string} event the one that makes a cohort
 */
export function returnEvent(event) {
  return parameter('returnEvent') || (event && '*');
}

/**
 * A heat map with a row for each cohort or each value of a split, and the same cells for a CSV.
 *
 * @param {Cohorts} table
 * @param {string} period
 * @param {Measure} measure
 * @returns {{body: Content['body'], cells: string[][]}}
 */
export function cohortTable({cohorts, by}, period, measure) {
  const periods = ownRow(cohorts[0], period, measure).figures.map((_, later) => later);
  const parts = by
    ? Object.entries(by)
        .map(([value, group]) => pooledRow(value, group.cohorts, periods, measure))
        .filter(({size}) => size > 0)
        .sort((a, b) => b.size - a.size)
    : cohorts.map((cohort) => ownRow(cohort, period, measure));
  const rows = [pooledRow('All cohorts', cohorts, periods, measure), ...parts];
  const headings = [
    capital(by ? firstTouchName(parameter('cohortBy')) : 'cohort'),
    'Users',
    ...periods.map((later) => `${capital(period)} ${later}`),
  ];

  const head = h(
    'tr',
    {},
    headings.map((heading) => h('th', {scope: 'col'}, heading)),
  );
  const lines = rows.map(({name, title, size, figures}, n) =>
    h(
      'tr',
      {class: n === 0 && 'all'},
      h('th', {scope: 'row', title}, name),
      h('td', {}, whole(size)),
      figures.map((figure) => cell(figure, measure)),
    ),
  );
  const note = by
    ? `Only the ${period}s that are complete count.`
    : `* This ${period} is not complete, and is left out of “All cohorts”.`;
  return {
    body: [
      scrolling(measure.label, h('table', {class: 'heat'}, h('thead', {}, head), h('tbody', {}, lines))),
      cohorts.some(({partial}) => partial) && h('p', {class: 'footnote'}, note),
    ],
    cells: [
      headings,
      ...rows.map(({name, size, figures}) => [
        name,
        String(size),
        ...periods.map((later) =>
          figures[later]?.size ? texts(figures[later], measure).join('').replaceAll(',', '') : '',
        ),
      ]),
    ],
  };
}

/**
 * @param {Cohort} cohort
 * @param {string} period
 * @param {Measure} measure
 * @returns {Row}
 */
function ownRow(cohort, period, measure) {
  const {from, size, complete} = cohort;
  // An event dated tomorrow makes the service follow a cohort into a period that has not begun.
  const begun = measure.values(cohort).slice(0, complete + 1);
  return {
    name: (period === 'month' ? shortMonth : fullDay)(from),
    title: span(cohort),
    size,
    figures: begun.map((value, later) => ({value, size, partial: later >= complete})),
  };
}

/**
 * Each figure is over the cohorts for which its period has ended.
 *
 * @param {string} name
 * @param {Cohort[]} cohorts
 * @param {number[]} periods
 * @param {Measure} measure
 * @returns {Row}
 */
function pooledRow(name, cohorts, periods, measure) {
  const figures = periods.map(() => ({value: 0, size: 0, pooled: true}));
  for (const cohort of cohorts) {
    const ended = measure.values(cohort).slice(0, Math.min(cohort.complete, periods.length));
    ended.forEach((value, later) => {
      figures[later].value += value;
      figures[later].size += cohort.size;
    });
  }
  return {name, size: cohorts.reduce((sum, {size}) => sum + size, 0), figures};
}

/**
 * @param {Figure} figure
 * @param {Measure} measure
 */
function cell(figure, measure) {
  const {value, size, partial} = figure;
  if (size === 0) {
    return h('td', {class: 'quiet'}, '–');
  }
  const heat = Math.max(0, value / size / measure.hottest) || 0;
  const [text, outOf] = texts(figure, measure);
  const element = h(
    'td',
    {
      class: partial ? 'partial' : heat > 0.78 ? 'heated hot' : 'heated',
      title: measure.title(value, size) + (partial ? ' so far' : ''),
    },
    text,
    outOf && h('small', {}, outOf),
  );
  element.style.setProperty('--share', String(heat));
  return element;
}

/**
 * Later periods have ended for fewer cohorts, so a bare sum would be read against too large a size.
 *
 * @param {Figure} figure
 * @param {Measure} measure
 */
function texts({value, size, partial, pooled}, measure) {
  return [measure.text(value, size) + (partial ? '*' : ''), pooled && !measure.perUser ? ` of ${whole(size)}` : ''];
}
