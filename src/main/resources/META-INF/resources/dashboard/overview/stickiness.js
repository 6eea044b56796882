/**
 * @import {App} from '../apps.js'
 * @import {Content} from '../card.js'
 * @import {Scope} from './scope.js'
 */
import {counted, percent, span} from '../format.js';
import {chart} from './chart.js';
import {monthOfWholeDays} from './scope.js';
import {tableCard} from './table-card.js';

/**
 * @param {App} app
 * @param {AbortSignal} closed
 */
export function stickiness(app, closed) {
  return tableCard(
    {
      name: 'stickiness',
      title: 'Stickiness',
      query: (scope) => monthOfWholeDays(app, scope),
      draw: histogram,
    },
    closed,
  );
}

/**
 * @param {{from: string, to: string, users: number, ratio: number, histogram: number[], partial: boolean}} table
 * @param {Scope} _
 * @param {AbortSignal} replaced
 * @returns {Content}
 */
function histogram(table, _, replaced) {
  return {
    caption: `${span(table)}: ${counted(table.users, 'user')}, active on ${percent(table.ratio)} of days on average`,
    figures: [table],
    body: chart(
      {
        label: 'Users by their number of active days',
        kind: 'bars',
        points: table.histogram.map((_, n) => ({
          tick: `${n + 1}d`,
          name: `Active on exactly ${counted(n + 1, 'day')}`,
        })),
        series: [{name: 'Users', color: '--series-1', values: table.histogram}],
        resting: 0,
      },
      replaced,
    ),
  };
}
