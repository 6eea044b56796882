/**
 * @import {App} from '../apps.js'
 * @import {Part} from './table-card.js'
 */
import {get, Refusal, route} from '../api.js';
import {Card} from '../card.js';
import {plusDays} from '../days.js';
import {h} from '../dom.js';
import {counted, percent, shortDay, span, whole} from '../format.js';

/**
 * @typedef {object} Count
 * @property {number} count
 * @property {string} from
 * @property {string} to
 * @property {boolean} partial
 * @property {boolean} exact
 * @property {Record<string, number>} [by]
 * @property {number} [low]
 * @property {number} [high]
 * @property {number} [sampleRate]
 * @property {number} [missingPeers]
 */

/** A day is held against the same weekday, since most products have a weekly rhythm. */
const METRICS = [
  {name: 'dau', title: 'Daily active users', earlier: 7},
  {name: 'wau', title: 'Weekly active users', earlier: 7},
  {name: 'mau', title: 'Monthly active users', earlier: 30},
];

/**
 * DAU, WAU and MAU on the range's last day.
 *
 * @param {App} app
 * @param {AbortSignal} closed
 * @returns {Part[]}
 */
export function counts(app, closed) {
  return METRICS.map(({name, title, earlier}) => {
    const card = new Card(name, title, closed);
    card.element.classList.add('count');
    return {
      element: card.element,
      show(scope) {
        const on = (/** @type {string} */ date) => route(scope.app, [name], {...scope.activity, date});
        card.load(on(scope.to), async (replaced) => {
          /** @type {Count} */
          const count = await get(on(scope.to), replaced);
          const sampled = count.sampleRate !== undefined;
          const countOn = (/** @type {string} */ date) => get(on(date), replaced);
          const note = sampled ? interval(count) : await growth(app, count, earlier, countOn);
          return {
            caption: span(count),
            figures: [count],
            body: [h('p', {class: 'figure'}, `${sampled ? '≈ ' : ''}${whole(count.count)}`), note],
          };
        });
      },
    };
  });
}

/**
 * A day that is under way would always look like a fall, so the day before it is compared instead, in words: an arrow
 * would seem to belong to the figure above it.
 *
 * @param {App} app
 * @param {Count} count
 * @param {number} days
 * @param {(date: string) => Promise<Count>} countOn
 */
async function growth(app, count, days, countOn) {
  const last = plusDays(count.to, count.partial ? -1 : 0);
  let now, before;
  try {
    [now, before] = await Promise.all([count.partial ? countOn(last) : count, countOn(plusDays(last, -days))]);
  } catch (failure) {
    // The earlier days may be past keepDays. No failure here takes anything from the count itself.
    if (!(failure instanceof Refusal && failure.status === 410)) {
      return h('p', {class: 'quiet'}, 'The earlier figure could not be read. Refresh to try again');
    }
  }
  if (!now || now.partial || !before?.count || before.from < (app.firstDay ?? '')) {
    return h('p', {class: 'quiet'}, 'No earlier figure to compare with');
  }
  const rise = now.count / before.count - 1;
  if (count.partial) {
    const change = rise === 0 ? 'as on' : `${rise > 0 ? 'up' : 'down'} ${percent(Math.abs(rise))} on`;
    return h('p', {class: 'quiet'}, `${shortDay(now.to)}: ${whole(now.count)}, ${change} ${shortDay(before.to)}`);
  }
  const [tone, arrow] = rise > 0 ? ['good', '▲ '] : rise < 0 ? ['bad', '▼ '] : ['', ''];
  return h(
    'p',
    {class: 'quiet'},
    h('b', {class: tone}, arrow + percent(Math.abs(rise))),
    ` since ${shortDay(before.to)}`,
  );
}

/** @param {Count} count */
function interval({low = 0, high = 0, missingPeers}) {
  const missing = missingPeers ? `, without ${counted(missingPeers, 'instance')}` : '';
  return h('p', {class: 'quiet'}, `99% interval: ${whole(low)} to ${whole(high)}${missing}`);
}
