/**
 * @import {App} from '../apps.js'
 * @import {Content} from '../card.js'
 * @import {Scope} from './scope.js'
 */
import {compact, shortDay, shortMonth, span} from '../format.js';
import {change, parameter, parameters} from '../location.js';
import {splitPicker} from '../splits.js';
import {tagPicker} from '../tags.js';
import {chart} from './chart.js';
import {lifecycleSplit} from './split-tables.js';
import {tableCard} from './table-card.js';

/**
 * @typedef {{from: string, to: string, partial: boolean}
 *     & Record<'new' | 'returning' | 'resurrected' | 'dormant', number>} Period
 * @typedef {{points: Period[], by?: Record<string, {points: Period[]}>, exact: boolean}} Lifecycle
 */

/**
 * @param {App} app
 * @param {AbortSignal} closed
 */
export function lifecycle(app, closed) {
  const name = 'lifecycleTag';
  return tableCard(
    {
      name: 'lifecycle',
      title: 'Lifecycle',
      tools: [
        tagPicker({name, label: 'First touch', tags: app.tags, chosen: parameters(name)}, (tags) =>
          change({[name]: tags}),
        ),
        splitPicker(app, {name: 'lifecycleBy'}),
      ],
      query: ({from, to, period}) => ({from, to, period, cohortTag: parameters(name), by: parameter('lifecycleBy')}),
      draw: (/** @type {Lifecycle} */ table, scope, replaced) =>
        table.by ? lifecycleSplit(table) : bars(table, scope, replaced),
    },
    closed,
  );
}

/**
 * @param {Lifecycle} table
 * @param {Scope} scope
 * @param {AbortSignal} replaced
 * @returns {Content}
 */
function bars({points: periods, exact}, {period}, replaced) {
  const each = (/** @type {(users: Period) => number} */ figure) => periods.map(figure);
  // Until a period ends, those who have not come yet have not left.
  const left = periods.map(({dormant, partial}) => (partial ? null : dormant));
  const tick = period === 'month' ? shortMonth : shortDay;
  return {
    caption: `Each ${period}’s active users, and below the line those who left`,
    figures: [{exact}, ...periods],
    body: chart(
      {
        label: `Lifecycle by ${period}`,
        kind: 'bars',
        axis: (users) => compact(Math.abs(users)),
        points: periods.map((users) => ({tick: tick(users.from), name: span(users), partial: users.partial})),
        series: [
          {name: 'Returning', color: '--series-1', values: each((users) => users.returning)},
          {
            name: 'Resurrected',
            color: '--series-3',
            values: each((users) => users.resurrected),
            drawn: each((users) => users.returning + users.resurrected),
          },
          {
            name: 'New',
            color: '--series-2',
            values: each((users) => users.new),
            drawn: each((users) => users.returning + users.resurrected + users.new),
          },
          {
            name: 'Dormant',
            color: '--series-4',
            values: left,
            drawn: left.map((users) => users && -users),
          },
        ],
      },
      replaced,
    ),
  };
}
