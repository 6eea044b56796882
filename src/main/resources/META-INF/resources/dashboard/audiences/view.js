/**
 * @import {App} from '../apps.js'
 * @import {View} from '../page.js'
 */
import {download, get, route, send} from '../api.js';
import {audiencesOf} from '../apps.js';
import {Card} from '../card.js';
import {button, prompt} from '../controls.js';
import {h, table} from '../dom.js';
import {fileName} from '../file-name.js';
import {whole} from '../format.js';
import {pageOf} from '../location.js';
import {refresh} from '../refresh.js';
import {only} from '../roles.js';
import {Builder} from './builder.js';
import {fromExpression, inWords} from './conditions.js';

/** @typedef {{name: string, expression: unknown, count?: number, warnings?: string[], failure?: Error}} Audience */

/**
 * @param {App} app
 * @param {AbortSignal} closed
 * @returns {View}
 */
export function audiencesView(app, closed) {
  const builder = new Builder(app, closed);
  const card = new Card('audiences', 'Saved audiences', closed);
  card.element.classList.add('records');
  const url = (/** @type {string[]} */ ...path) => route(app.name, ['audiences', ...path]);

  /** @param {Audience} audience */
  function row({name, expression, count, failure}) {
    /**
     * @param {string} label
     * @param {() => unknown} pressed
     */
    const action = (label, pressed) => button(label, pressed, {class: 'small', 'aria-label': `${label} ${name}`});
    const save = () => card.attempt(() => download(url(name, 'members'), fileName(app.name, 'members', {of: name})));
    return [
      h('a', {href: `${pageOf(app.name)}&${new URLSearchParams({audience: name})}`, title: 'Its figures'}, name),
      failure ? h('b', {class: 'bad'}, failure.message) : inWords(fromExpression(expression)),
      count === undefined ? '–' : whole(count),
      h(
        'div',
        {class: 'actions'},
        !failure && action('Download', save),
        only(
          'analyst',
          action('Edit', () => builder.edit(name, expression)),
        ),
        only(
          'analyst',
          action('Delete', () => remove(name)),
        ),
      ),
    ];
  }

  /** @param {string} name */
  function remove(name) {
    const text = 'Its users stay. Links and queries that name it will stop working.';
    return prompt({title: `Delete ${name}?`, text, action: 'Delete', fields: []}, () =>
      send('DELETE', url(name)).then(refresh),
    );
  }

  function update() {
    builder.update();
    card.load(url(), async (replaced) => {
      const saved = await audiencesOf(app.name, replaced);
      // One audience may name an event that has since been deleted, and that must not hide the others.
      /** @type {Audience[]} */
      const audiences = await Promise.all(
        saved.map((audience) => get(url(audience.name), replaced).catch((failure) => ({...audience, failure}))),
      );
      const headings = ['Name', 'Who', 'Users', h('span', {class: 'unseen'}, 'Actions')];
      return {
        caption: 'The Overview, Funnels and Leaderboard can show only an audience, or leave one out',
        figures: audiences.map((each) => ({
          ...each,
          warnings: each.warnings?.map((text) => `In ${each.name}, ${text}`),
        })),
        body:
          saved.length > 0
            ? table('Saved audiences', headings, audiences.map(row))
            : h('p', {class: 'quiet'}, 'None yet.'),
      };
    });
  }

  return {content: [card.element, builder.element], update};
}
