/**
 * @import {App} from '../apps.js'
 * @import {View} from '../page.js'
 * @import {Report} from './saving.js'
 */
import {route, send} from '../api.js';
import {Card} from '../card.js';
import {button, prompt} from '../controls.js';
import {h, table} from '../dom.js';
import {capital} from '../format.js';
import {pageOf} from '../location.js';
import {only} from '../roles.js';
import {reportsOf} from './saving.js';

/**
 * @param {App} app
 * @param {AbortSignal} closed
 * @returns {View}
 */
export function reportsView(app, closed) {
  const card = new Card('reports', 'Saved reports', closed);
  card.element.classList.add('records');

  /** @param {Report} report */
  function row({name, view = '', query = ''}) {
    const choices = new URLSearchParams(String(query));
    const question = {title: `Delete ${name}?`, text: 'Its data stays.', action: 'Delete', fields: []};
    const remove = () =>
      prompt(question, () => send('DELETE', route(app.name, ['reports', name])).then(() => card.reload()));
    return [
      h('a', {href: `${pageOf(app.name, view)}&${choices}`}, name),
      capital(String(view || 'overview')),
      [...choices].map((choice) => choice.join(' = ')).join(', '),
      h(
        'div',
        {class: 'actions'},
        only('analyst', button('Delete', remove, {class: 'small', 'aria-label': `Delete ${name}`})),
      ),
    ];
  }

  function update() {
    card.load('reports', async (replaced) => {
      const reports = await reportsOf(app.name, replaced);
      const headings = ['Name', 'View', 'Choices', h('span', {class: 'unseen'}, 'Action')];
      return {
        caption: 'Everyone who can read this app sees them',
        body:
          reports.length > 0
            ? table('Saved reports', headings, reports.map(row))
            : h('p', {class: 'quiet'}, 'None yet. Set up a view, such as a funnel, and press “Save as report”.'),
      };
    });
  }

  return {content: [card.element], update};
}
