/**
 * @import {Content} from '../card.js'
 * @import {Scope} from './scope.js'
 */
import {compact, shortDay, shortMonth, span} from '../format.js';
import {chart} from './chart.js';
import {tableCard} from './table-card.js';

/**
 * @typedef {{from: string, to: string, partial: boolean}
 *     & Record<'new' | 'returning' | 'resurrected' | 'dormant', number>} Period
 */

/** @param {AbortSignal} closed */
export function lifecycle(closed) {
  return tableCard(
    {name: 'lifecycle', title: 'Lifecycle', query: ({from, to, period}) => ({from, to, period}), draw: bars},
    closed,
  );
}

/**
 * @param {{points: Period[], exact: boolean}} table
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
