import {get, route, send} from '../api.js';
import {button, field, prompt} from '../controls.js';
import {h} from '../dom.js';
import {parameter} from '../location.js';
import {only} from '../roles.js';

/** @typedef {{name: string, view?: string, query?: string}} Report `query` is that of the page's address */

/**
 * @param {string} app
 * @param {AbortSignal} [signal]
 * @returns {Promise<Report[]>}
 */
export async function reportsOf(app, signal) {
  return (await get(route(app, ['reports']), signal)).reports;
}

/**
 * Saves the present view with all its choices.
 *
 * @param {string} app
 */
export function saveReportButton(app) {
  const question = () => ({
    title: 'Save as a report',
    text: parameter('to')
      ? 'It will always show these dates. To follow the calendar, choose a range such as “30 days” first.'
      : 'It will always show the latest days.',
    action: 'Save',
    fields: [field('Name', h('input', {name: 'name', required: true}))],
  });
  const ask = () => prompt(question(), ({name}) => save(app, name.trim()));
  return only('analyst', button('Save as report', ask, {id: 'save-report', class: 'small'}));
}

/**
 * @param {string} app
 * @param {string} name
 */
async function save(app, name) {
  const question = {title: `Replace ${name}?`, text: 'A report of that name exists.', action: 'Replace', fields: []};
  if ((await reportsOf(app)).some((saved) => saved.name === name) && !(await prompt(question, () => {}))) {
    throw new Error('Choose another name.');
  }
  const query = new URLSearchParams(location.search);
  // A backup may be restored under another name.
  query.delete('app');
  query.delete('view');
  await send('PUT', route(app, ['reports', name]), {view: parameter('view'), query: String(query)});
}
