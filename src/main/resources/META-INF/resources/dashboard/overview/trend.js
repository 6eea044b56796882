/**
 * @import {App} from '../apps.js'
 * @import {Count} from './counts.js'
 * @import {Part} from './table-card.js'
 */
import {download, get, route} from '../api.js';
import {Card} from '../card.js';
import {button} from '../controls.js';
import {h} from '../dom.js';
import {fileName} from '../file-name.js';
import {fullDay, shortDay, shortMonth} from '../format.js';
import {parameter} from '../location.js';
import {splitName, splitPicker} from '../splits.js';
import {chart} from './chart.js';
import {scopeOf} from './scope.js';

const METRICS = ['dau', 'wau', 'mau'];
const COLORS = 6;

/**
 * DAU, WAU and MAU for each day, or DAU for the commonest values of a tag.
 *
 * @param {App} app
 * @param {AbortSignal} closed
 * @returns {Part}
 */
export function trend(app, closed) {
  function query() {
    const {activity, from, to} = scopeOf(app);
    return {...activity, from, to, by: parameter('by')};
  }

  const url = (/** @type {string} */ metric) => route(app.name, ['series'], {...query(), metric, untagged: parameter('by') && 'true'});
  const saves = METRICS.map((metric) =>
    button(`${metric.toUpperCase()} CSV`, () =>
      card.attempt(() => download(url(metric), fileName(app.name, metric, query()))),
    ),
  );
  /** @type {Card} */
  const card = new Card('trend', 'Active users', closed, splitPicker(app), h('div', {class: 'segments'}, saves));
  return {
    element: card.element,
    show: () =>
      card.load(url('dau'), async (replaced) => {
        const by = parameter('by');
        const [daily, ...wider] = (by ? ['dau'] : METRICS).map((metric) => get(url(metric), replaced));
        // A week or month can reach back past keepDays where its last day does not.
        const kept = wider.map((series) =>
          series.catch((failure) => (failure.status === 410 ? null : Promise.reject(failure))),
        );
        /** @type {Count[][]} */
        const all = (await Promise.all([daily, ...kept])).filter(Boolean).map(({points}) => points);
        const [days] = all;
        const tick = days.length > 366 ? shortMonth : shortDay;
        const points = days.map(({to, partial}) => ({tick: tick(to), name: fullDay(to), partial}));
        const lines = by
          ? split(days)
          : all.map((counts, n) => ({name: METRICS[n].toUpperCase(), values: counts.map(({count}) => count)}));
        const series = lines.slice(0, COLORS).map((line, n) => ({...line, color: `--series-${n + 1}`}));
        return {
          caption: by
            ? `Users a day, by ${splitName(by)}${lines.length > COLORS ? `: the largest ${COLORS} of ${lines.length}` : ''}`
            : 'Users on each day, and in the 7 and 30 days that end on it',
          figures: all.flat(),
          body: chart({label: 'Active users by day', kind: 'lines', points, series}, replaced),
        };
      }),
  };
}

/**
 * The largest first.
 *
 * @param {Count[]} days
 */
function split(days) {
  return Object.keys(days[0].by ?? {})
    .map((name) => ({name, values: days.map(({by}) => by?.[name] ?? 0)}))
    .map((line) => ({...line, total: line.values.reduce((sum, users) => sum + users, 0)}))
    .sort((a, b) => b.total - a.total);
}
