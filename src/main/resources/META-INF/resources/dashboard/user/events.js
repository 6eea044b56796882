/** @import {App} from '../apps.js' */
import {money} from '../amounts.js';
import {get, route} from '../api.js';
import {Card} from '../card.js';
import {button} from '../controls.js';
import {saveCsv} from '../csv.js';
import {h, table} from '../dom.js';
import {fileName} from '../file-name.js';
import {fullDay} from '../format.js';

/**
 * @typedef {{currency?: string} & Record<string, string | string[]>} Tags
 * @typedef {{time: string, event: string | null, tags: Tags, amount?: number | null}} UserEvent
 * @typedef {{events: UserEvent[], next: string | null, exact: boolean}} EventPage
 */

const HEADINGS = ['Time', 'Event', 'Tags', 'Amount'];
const PAGE = 50;
const CSV_PAGE = 1000;

/**
 * One user's kept events, newest first.
 *
 * @param {App} app
 * @param {AbortSignal} closed
 */
export function eventsCard(app, closed) {
  const card = new Card('user-events', 'Events', closed);
  card.element.classList.add('records');
  let shown = '';
  /** The cursors of the pages up to the one that is shown. */
  let cursors = [''];

  /** @param {string[]} pages */
  function turn(pages) {
    cursors = pages;
    show(shown);
  }

  /** @param {string} user */
  function show(user) {
    cursors = user === shown ? cursors : [''];
    shown = user;
    const url = route(app.name, ['users', user, 'events'], {limit: PAGE, cursor: cursors.at(-1)});
    card.load(url, async (replaced) => {
      /** @type {EventPage} */
      const page = await get(url, replaced).catch((failure) =>
        // The app has activity, but has kept none of its events.
        failure.status === 409 ? {events: []} : Promise.reject(failure),
      );
      const {events, next} = page;
      return {
        caption: `Newest first, with times in ${app.timeZone}`,
        figures: [page],
        save: events.length > 0 ? () => saveAll(app.name, user) : undefined,
        body: [
          events.length > 0 ? table('Events', HEADINGS, events.map(row)) : h('p', {class: 'quiet'}, 'None is kept.'),
          h(
            'div',
            {class: 'tools'},
            cursors.length > 1 && button('← Newer', () => turn(cursors.slice(0, -1))),
            next && button('Older →', () => turn([...cursors, next])),
          ),
        ],
      };
    });
  }

  return {card, show};
}

/** @param {UserEvent} event */
function row({time, event, tags: {currency, ...tags}, amount}) {
  // The service writes a time by the app's clock, or only a date where the event had no more.
  const when = [fullDay(time.slice(0, 10)), time.slice(11).match(/^[\d:]+/)?.[0]].filter(Boolean).join(', ');
  return [when, event && h('strong', {}, event), inWords(tags), amount != null && money(amount, currency)];
}

/**
 * @param {string} app
 * @param {string} user
 */
async function saveAll(app, user) {
  /** @type {import('../csv.js').Cell[][]} */
  const rows = [[...HEADINGS, 'Currency']];
  /** @type {string | null} */
  let cursor = '';
  while (cursor !== null) {
    /** @type {EventPage} */
    const {events, next} = await get(route(app, ['users', user, 'events'], {limit: CSV_PAGE, cursor}));
    rows.push(
      ...events.map(({time, event, tags: {currency, ...tags}, amount}) => [
        time,
        event,
        inWords(tags),
        amount,
        currency,
      ]),
    );
    cursor = next ?? null;
  }
  saveCsv(rows, fileName(app, 'events', {of: user}));
}

/** @param {Tags} tags */
function inWords(tags) {
  return Object.entries(tags)
    .map(([name, values]) => `${name}: ${[values].flat().join(' and ')}`)
    .join(', ');
}
