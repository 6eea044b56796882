/**
 * @import {App} from './apps.js'
 * @import {Option} from './controls.js'
 */
import {setting} from './overview/filters.js';

const TRAIT = 'trait:';

/**
 * Each value that `by` can have in this app.
 *
 * @param {App} app
 */
export function splitsOf({tags, traits}) {
  return [...Object.keys(tags), ...Object.keys(traits).map((name) => TRAIT + name)];
}

/**
 * @param {App} app
 * @param {{name?: string, first?: Option[]}} [choices] the URL's parameter, and the options before the app's own
 */
export function splitPicker(app, {name = 'by', first = [['', 'Nothing']]} = {}) {
  const own = splitsOf(app).filter((by) => !first.some(([value]) => value === by));
  return setting('Split by', name, [...first, ...own.map((by) => /** @type {Option} */ ([by, splitName(by)]))]);
}

/** @param {string} by */
export function splitName(by) {
  return by.startsWith(TRAIT) ? `${by.slice(TRAIT.length)} (trait)` : by;
}

/**
 * A tag is that of a user's first day, but a trait is what they are now.
 *
 * @param {string} by
 */
export function firstTouchName(by) {
  return by.startsWith(TRAIT) ? splitName(by) : `first ${by}`;
}
