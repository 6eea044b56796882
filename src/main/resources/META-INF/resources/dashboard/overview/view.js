/**
 * @import {App} from '../apps.js'
 * @import {View} from '../page.js'
 */
import {firstSteps} from '../first-steps/view.js';
import {board} from './board.js';
import {counts} from './counts.js';
import {lifecycle} from './lifecycle.js';
import {ratio} from './ratio.js';
import {retention} from './retention.js';
import {stickiness} from './stickiness.js';
import {trend} from './trend.js';

/**
 * @param {App} app
 * @param {AbortSignal} closed
 * @returns {View}
 */
export function overview(app, closed) {
  if (!app.lastDay && !app.outage) {
    return firstSteps(app, closed);
  }
  return board(app, [
    [...counts(app, closed), ratio(app, closed)],
    [trend(app, closed)],
    [retention(app, closed)],
    [lifecycle(app, closed), stickiness(app, closed)],
  ]);
}
