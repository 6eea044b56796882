// All that a view shows follows from the URL's query, so any page can be shared, bookmarked and gone back to.

/** @typedef {Record<string, string | string[]>} Changes an empty text removes a parameter, and a list repeats it */

/** @param {string} name */
export function parameter(name) {
  return new URLSearchParams(location.search).get(name) ?? '';
}

/** @param {string} name */
export function parameters(name) {
  return new URLSearchParams(location.search).getAll(name);
}

/**
 * A view as it first opens.
 *
 * @param {string} app
 * @param {string} [view] none for the overview
 */
export function pageOf(app, view) {
  return `?${new URLSearchParams(view ? {app, view} : {app})}`;
}

/** @param {Changes} changes */
export function linkTo(changes) {
  const query = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) {
    if (Array.isArray(value)) {
      query.delete(name);
      value.forEach((each) => query.append(name, each));
    } else if (value) {
      query.set(name, value);
    } else {
      query.delete(name);
    }
  }
  return `?${query}`;
}

/**
 * Changes parameters within a view, which keeps its focus and scroll position.
 *
 * @param {Changes} changes
 * @param {boolean} [amends] whether it completes the change before, so that Back undoes both
 */
export function change(changes, amends = false) {
  history[amends ? 'replaceState' : 'pushState'](null, '', linkTo(changes));
  dispatchEvent(new Event('parameters'));
}
