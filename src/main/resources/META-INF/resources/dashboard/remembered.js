// Only Redis knows an app's names and days. The browser keeps the last that it saw, for the pickers in an outage.

/** @typedef {Pick<import('./apps.js').App, 'events' | 'tags' | 'traits' | 'audiences' | 'firstDay' | 'lastDay'>} Names */

const PREFIX = 'rollcall-app:';

/** @param {import('./apps.js').App} app */
export function remember({name, events, tags, traits, audiences, firstDay, lastDay}) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify({events, tags, traits, audiences, firstDay, lastDay}));
  } catch {
    // A full store costs only the pickers of a later outage.
  }
}

/**
 * @param {string} app
 * @returns {Names}
 */
export function recall(app) {
  return {events: [], tags: {}, traits: {}, audiences: [], ...JSON.parse(localStorage.getItem(PREFIX + app) ?? '{}')};
}

/** @param {string} app */
export function forget(app) {
  localStorage.removeItem(PREFIX + app);
}
