import {Refusal, route, send} from '../api.js';
import {prompt} from '../controls.js';
import {counted, span} from '../format.js';

/** @typedef {{from: string, to: string, days: number, users: number}} Loss */

/**
 * Changes some of an app's settings. If that would delete anything, it says what, and asks first.
 *
 * @param {string} app
 * @param {Record<string, unknown>} changes
 * @returns {Promise<boolean>} whether they were saved
 */
export async function saveSettings(app, changes) {
  /** @type {{deletes?: Loss, deletesEvents?: Loss}} */
  const {deletes, deletesEvents} = await (await put(app, changes, true)).json();
  const losses = [
    deletes &&
      `${counted(deletes.days, 'day')} (${span(deletes)}), with the activity of ${counted(deletes.users, 'user')}`,
    deletesEvents && `the times and amounts of the events of ${span(deletesEvents)}`,
  ].filter(Boolean);
  if (losses.length > 0) {
    const text = `This deletes ${losses.join(', and ')}. It cannot be undone.`;
    return prompt({title: 'Delete older data?', text, action: 'Save and delete', fields: []}, () => put(app, changes));
  }
  await put(app, changes);
  return true;
}

/**
 * Without `If-Match`, it would create the app anew if someone had deleted it meanwhile.
 *
 * @param {string} app
 * @param {Record<string, unknown>} changes
 */
function put(app, changes, dryRun = false) {
  return send('PUT', route(app, [], {dryRun}), changes, {'If-Match': '*'}).catch((failure) => {
    const gone = failure instanceof Refusal && failure.status === 412;
    throw gone ? new Error(`The app ${app} has been deleted, so nothing was saved.`) : failure;
  });
}
