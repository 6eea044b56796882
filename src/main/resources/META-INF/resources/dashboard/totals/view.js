/**
 * @import {App} from '../apps.js'
 * @import {View} from '../page.js'
 */
import {board} from '../overview/board.js';
import {breakdown} from './breakdown.js';
import {cohortRevenue} from './cohort-revenue.js';
import {hours} from './hours.js';
import {overTime} from './over-time.js';

/**
 * How many events there were, and how much money they brought.
 *
 * @param {App} app
 * @param {AbortSignal} closed
 * @returns {View}
 */
export function totalsView(app, closed) {
  return board(app, [
    [overTime(app, closed)],
    [breakdown(app, closed), hours(app, closed)],
    [cohortRevenue(app, closed)],
  ]);
}
