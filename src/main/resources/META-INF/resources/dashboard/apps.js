import {get, peek, Refusal, route, send} from './api.js';
import {field, prompt} from './controls.js';
import {h} from './dom.js';
import {pageOf} from './location.js';
import {recall, remember} from './remembered.js';
import {zoneInput} from './zones.js';

/**
 * @typedef {Description & import('./status.js').Status} App
 *
 * @typedef {object} Description
 * @property {string} name
 * @property {string} timeZone
 * @property {string} weekStart
 * @property {number | null} [keepDays]
 * @property {string[]} origins
 * @property {number} [users]
 * @property {string | null} [firstDay]
 * @property {string | null} [lastDay]
 * @property {string[]} events
 * @property {Record<string, string[]>} tags
 * @property {Record<string, string[]>} traits
 * @property {string[]} audiences
 * @property {Record<string, number>} [bytes]
 * @property {boolean} [outage] whether only the settings are known, and the names that this browser saw last
 */

/**
 * @param {AbortSignal} [signal]
 * @returns {Promise<App[]>} their settings alone
 */
export async function listApps(signal) {
  return (await get('v1/apps', signal)).apps;
}

/**
 * @param {string} app
 * @param {AbortSignal} [signal]
 * @returns {Promise<{name: string, expression: unknown}[]>}
 */
export async function audiencesOf(app, signal) {
  return (await get(route(app, ['audiences']), signal)).audiences;
}

/**
 * With Redis away, counts can still be sampled, so the page goes on with the app's settings.
 *
 * @param {App[]} apps
 * @param {string} name
 * @param {AbortSignal} signal
 * @returns {Promise<App>}
 */
export async function describe(apps, name, signal) {
  const status = await get(route(name, ['status']), signal);
  try {
    if (status.redis) {
      const [description, audiences] = await Promise.all([get(route(name), signal), audiencesOf(name, signal)]);
      const app = {...description, audiences: audiences.map((audience) => audience.name), ...status};
      remember(app);
      return app;
    }
  } catch (failure) {
    if (!(failure instanceof Refusal && failure.status === 503)) {
      throw failure;
    }
  }
  return {...apps.find((app) => app.name === name), ...recall(name), ...status, outage: true};
}

/**
 * The app for a URL that names none: `default`, unless it is unused and there is another.
 *
 * @param {App[]} apps
 * @param {AbortSignal} signal
 */
export async function usualApp(apps, signal) {
  const other = apps.find((app) => app.name !== 'default');
  const usable = !other || (apps.some((app) => app.name === 'default') && (await isUsed(apps, 'default', signal)));
  return usable ? 'default' : other.name;
}

/**
 * @param {App[]} apps
 * @param {string} name
 * @param {AbortSignal} signal
 */
async function isUsed(apps, name, signal) {
  const {lastDay, outage} = await describe(apps, name, signal);
  return Boolean(lastDay || (outage && (await peek(route(name, ['mau']), signal))?.count));
}

export function askForNewApp() {
  return prompt(
    {
      title: 'New app',
      text: 'An app is one product whose users are counted. Its time zone is fixed once it has data.',
      action: 'Create',
      fields: [
        field('Name', h('input', {name: 'name', required: true})),
        field('Time zone', zoneInput({value: 'UTC', required: true})),
      ],
    },
    async ({name, timeZone}) => {
      // A PUT also changes an app that exists, and one may have been made since the page was loaded.
      if ((await listApps()).some((app) => app.name === name)) {
        throw new Error(`There is already an app named ${name}.`);
      }
      await send('PUT', route(name), {timeZone});
      location.assign(pageOf(name));
    },
  );
}
