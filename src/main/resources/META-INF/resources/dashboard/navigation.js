import {pageOf, parameters} from './location.js';

/** These go along from view to view. */
const FILTERS = ['from', 'to', 'days', 'period', 'event', 'tag', 'trait', 'audience', 'exclude'];

/**
 * A view as this tab left it, with the filters of the present one.
 *
 * @param {string} app
 * @param {string} view
 */
export function linkToView(app, view) {
  const first = pageOf(app, view);
  const query = new URLSearchParams(sessionStorage.getItem(first) ?? first);
  for (const name of FILTERS) {
    query.delete(name);
    parameters(name).forEach((value) => query.append(name, value));
  }
  return `?${query}`;
}

/**
 * @param {string} app
 * @param {string} view the present one
 */
export function rememberView(app, view) {
  sessionStorage.setItem(pageOf(app, view), location.search);
}
