/**
 * @import {App} from '../apps.js'
 * @import {Content} from '../card.js'
 * @import {Scope} from './scope.js'
 */
import {counted, percent, span} from '../format.js';
import {parameter} from '../location.js';
import {splitPicker} from '../splits.js';
import {chart} from './chart.js';
import {monthOfWholeDays} from './scope.js';
import {stickinessSplit} from './split-tables.js';
import {tableCard} from './table-card.js';

/**
 * @typedef {{users: number, meanDau: number, ratio: number, histogram: number[]}} Habit
 * @typedef {Habit & {by?: Record<string, Habit>, from: string, to: string, partial: boolean}} Stickiness
 */

/**
 * @param {App} app
 * @param {AbortSignal} closed
 */
export function stickiness(app, closed) {
  return tableCard(
    {
      name: 'stickiness',
      title: 'Stickiness',
      tools: [splitPicker(app, {name: 'stickinessBy'})],
      query: (scope) => ({...monthOfWholeDays(app, scope), by: parameter('stickinessBy')}),
      draw: (/** @type {Stickiness} */ table, scope, replaced) =>
        table.by ? stickinessSplit(table) : histogram(table, scope, replaced),
    },
    closed,
  );
}

/**
 * @param {Stickiness} table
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
