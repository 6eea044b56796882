import {peek, route} from './api.js';

/**
 * @typedef {object} Status
 * @property {string} role
 * @property {string[]} may every role whose work the key may do
 * @property {string} today by the app's calendar
 * @property {boolean} redis whether it answers
 * @property {boolean} exact
 * @property {boolean} lost whether the alarm for lost data is raised
 */

const POLL_MILLIS = 2000;

/**
 * Asks for an app's status again and again, while the tab is in sight.
 *
 * @param {string} app
 * @param {AbortSignal} closed
 * @returns {AsyncGenerator<Status | null>} null where the service gave none
 */
export async function* statuses(app, closed) {
  while (!closed.aborted) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLIS));
    if (!document.hidden) {
      const status = await peek(route(app, ['status']), closed);
      if (!closed.aborted) {
        yield status;
      }
    }
  }
}

/**
 * @param {Status} a
 * @param {Status} b
 */
export function alike(a, b) {
  return (
    String(a.may) === String(b.may) &&
    a.today === b.today &&
    a.redis === b.redis &&
    a.exact === b.exact &&
    a.lost === b.lost
  );
}
