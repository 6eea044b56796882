/**
 * @import {App} from '../apps.js'
 * @import {View} from '../page.js'
 */
import {peek, route} from '../api.js';
import {button, field, picker} from '../controls.js';
import {fill, h} from '../dom.js';
import {currentKey} from '../key.js';
import {pageOf} from '../location.js';
import {refresh} from '../refresh.js';
import {only} from '../roles.js';
import {originsPanel} from './origins.js';
import {SNIPPETS} from './snippets.js';

const POLL_MILLIS = 1500;

/** The page's own key can read, so it must never get into a snippet. */
const KEY_PLACEHOLDER = 'INGEST_KEY';

/**
 * What an app with no data shows: how to send an event, and that event when it comes.
 *
 * @param {App} app
 * @param {AbortSignal} closed
 * @returns {View}
 */
export function firstSteps(app, closed) {
  const url = String(new URL(route(app.name), location.href));
  const origins = originsPanel(app);
  const code = h('pre', {tabindex: 0});
  const keyNote = h(
    'p',
    {class: 'footnote'},
    `Replace ${KEY_PLACEHOLDER} with a key from ROLLCALL_AUTH_INGEST_KEYS. Never put another kind in a page.`,
  );
  const arrival = h(
    'div',
    {id: 'arrival', 'aria-live': 'polite'},
    h('p', {class: 'notice'}, 'Waiting for the first event…'),
  );
  const kinds = picker(
    'snippet',
    Object.entries(SNIPPETS).map(([name, {label}]) => [name, label]),
    'page',
    update,
  );
  // Browsers give no clipboard to a page that came over plain HTTP from another machine.
  const copy = isSecureContext && button('Copy', () => navigator.clipboard.writeText(code.textContent ?? ''));

  function update() {
    const {inBrowser, text} = SNIPPETS[kinds.value];
    fill(code, text(url, currentKey() && KEY_PLACEHOLDER));
    keyNote.hidden = !currentKey();
    origins.element.hidden = !inBrowser;
    origins.show();
  }

  firstEvents(app.name, closed).then((events) =>
    fill(
      arrival,
      h(
        'p',
        {class: 'notice good'},
        h('strong', {}, 'The first event has arrived'),
        events.length > 0 ? `: ${events.slice(0, 3).join(', ')}. ` : '. ',
        button('See the figures', refresh, {class: 'small primary'}),
      ),
    ),
  );

  const card = h(
    'section',
    {id: 'first-steps', class: 'card'},
    h('h2', {}, 'No one has been here yet'),
    h('div', {class: 'tools'}, field('Send an event from', kinds), copy),
    code,
    keyNote,
    origins.element,
    arrival,
    h(
      'p',
      {class: 'footnote'},
      only('admin', h('span', {}, 'You can also ', h('a', {href: pageOf(app.name, 'import')}, 'import a log'), '. ')),
      'To look around with generated data, start the service with ',
      h('code', {}, './run --demo'),
      '.',
    ),
  );
  return {content: [card], update};
}

/**
 * @param {string} app
 * @param {AbortSignal} closed
 * @returns {Promise<string[]>} the names of its events, once it has any data
 */
async function firstEvents(app, closed) {
  while (!closed.aborted) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLIS));
    const now = document.hidden ? null : await peek(route(app), closed);
    if (now?.lastDay) {
      return now.events;
    }
  }
  return [];
}
