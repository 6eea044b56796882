/**
 * @import {App} from '../apps.js'
 * @import {Child} from '../dom.js'
 * @import {Rule} from '../lists/rule.js'
 */
import {get, route} from '../api.js';
import {Card} from '../card.js';
import {button} from '../controls.js';
import {saveFile} from '../csv.js';
import {h} from '../dom.js';
import {fileName} from '../file-name.js';
import {capital, counted} from '../format.js';
import {terms} from '../lists/rule.js';

/**
 * The members that are too long to list, or need words. Any other is shown as it comes, so none can be missed.
 *
 * @type {Record<string, (value: any) => string>}
 */
const SUMMARIES = {
  activity: (rows) => counted(new Set(rows.map((/** @type {{day: string}} */ {day}) => day)).size, 'day'),
  events: (events) =>
    counted(
      events.reduce((/** @type {number} */ sum, {count = 1}) => sum + count, 0),
      'event',
    ),
  signIns: (days) => counted(days.length, 'day'),
  madeUp: (days) => counted(days.length, 'day'),
  timelines: (timelines) => Object.keys(timelines).join(', '),
  rules: (rules) => rules.map((/** @type {Rule} */ rule) => `${rule.list} (${terms(rule)})`).join(', '),
};

/** @type {Record<string, string>} */
const TITLES = {signIns: 'Sign-ins', madeUp: 'Make-ups', rules: 'Lists'};

/**
 * All that an app holds on a person, as a data request would get it.
 *
 * @param {App} app
 * @param {AbortSignal} closed
 */
export function recordCard(app, closed) {
  const card = new Card('user-record', 'All that this app holds', closed);

  /** @param {string} id */
  function show(id) {
    card.load(id, async (replaced) => {
      /** @type {Record<string, unknown>} */
      const record = await get(route(app.name, ['users', id]), replaced);
      const members = Object.entries(record).filter(([name]) => name !== 'user');
      if (members.length === 0) {
        return {body: h('p', {class: 'quiet'}, 'Nothing.')};
      }
      const save = () =>
        saveFile(
          new Blob([JSON.stringify(record, null, 2)], {type: 'application/json'}),
          fileName(app.name, 'user', {id}).replace(/csv$/, 'json'),
        );
      return {body: [h('dl', {class: 'facts'}, members.flatMap(fact)), h('div', {}, button('Download as JSON', save))]};
    });
  }

  return {card, show};
}

/** @param {[string, unknown]} member */
function fact([name, value]) {
  const title = TITLES[name] ?? capital(name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`));
  return [h('dt', {}, title), h('dd', {'data-member': name}, SUMMARIES[name]?.(value) ?? entries(value))];
}

/**
 * @param {unknown} value
 * @returns {Child | Child[]}
 */
function entries(value) {
  if (value === null || typeof value !== 'object') {
    return plain(value);
  }
  const texts = Array.isArray(value)
    ? value.map(plain)
    : Object.entries(value).map(([name, each]) => `${name}: ${plain(each)}`);
  return texts.map((text) => h('span', {class: 'entry'}, text));
}

/** @param {unknown} value */
function plain(value) {
  if (typeof value === 'boolean') {
    return value ? 'yes' : 'no';
  }
  return typeof value === 'string' ? value : JSON.stringify(value);
}
