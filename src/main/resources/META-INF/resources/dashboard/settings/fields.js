/** @import {Option} from '../controls.js' */
import {picker} from '../controls.js';
import {h} from '../dom.js';
import {zoneInput} from '../zones.js';

/**
 * @typedef {object} Setting
 * @property {string} name
 * @property {string} label
 * @property {string} help
 * @property {(name: string) => HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} control
 * @property {(text: string) => unknown} [parse]
 * @property {(value: any) => string} [print]
 */

const WEEKDAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];

/** @type {Setting[]} */
export const SETTINGS = [
  {
    name: 'timeZone',
    label: 'Time zone',
    help: 'Where days begin and end. Fixed while the app has data',
    control: () => zoneInput({required: true}),
  },
  {
    name: 'dayStart',
    label: 'A day starts at',
    help: 'Earlier events belong to the day before. Fixed while the app has data',
    control: (name) => h('input', {name, type: 'time', required: true}),
  },
  {
    name: 'weekStart',
    label: 'A week starts on',
    help: 'For calendar weeks',
    ...choice(WEEKDAYS.map((day) => [day.toUpperCase(), day])),
  },
  {name: 'hotDays', label: 'Days kept in Redis', help: 'Older days move to the archive, if there is one', ...number()},
  {
    name: 'keepDays',
    label: 'Days kept in all',
    help: 'Older days are deleted. Empty keeps every day',
    ...number(false),
  },
  {
    name: 'keepEvents',
    label: 'Keep events',
    help: 'Their times and amounts, for totals and funnels. It takes memory',
    ...yesOrNo(),
  },
  {
    name: 'keepEventDays',
    label: 'Days of events kept',
    help: 'Older events still count their users. Empty keeps them as long as their days',
    ...number(false),
  },
  {name: 'makeUpDays', label: 'Make-up days', help: 'How far back a user may fill in a missed sign-in', ...number()},
  {name: 'makeUpsPerMonth', label: 'Make-ups a month', help: 'For each user. Empty is no limit', ...number(false)},
  {
    name: 'makeUpActivity',
    label: 'A make-up is activity',
    help: 'The day whose active users it adds to',
    ...choice([
      ['today', 'On the day it is made'],
      ['thatDay', 'On the day made up for'],
    ]),
  },
  {name: 'refuseBlacklisted', label: 'Refuse blacklisted users', help: 'When they sign in', ...yesOrNo()},
  {name: 'presenceSeconds', label: 'Seconds online', help: 'How long a heartbeat keeps a user online', ...number()},
  {
    name: 'countAnonymous',
    label: 'Count anonymous visitors',
    help: 'Those who have not logged in',
    ...yesOrNo(),
  },
  {
    name: 'amountFrom',
    label: 'Amount from an SDK field',
    help: 'Such as properties.price. Empty takes the usual revenue',
    control: (name) => h('input', {name}),
    parse: (text) => text || null,
  },
  {
    name: 'tagsFrom',
    label: 'Tags from SDK fields',
    help: 'One to a line, such as os = context.os.name',
    control: (name) => h('textarea', {name, rows: 4}),
    print: (tags) =>
      Object.entries(tags)
        .map((pair) => pair.join(' = '))
        .join('\n'),
    parse: (text) => Object.fromEntries(lines(text).map(tagAndField)),
  },
  {name: 'traitsFrom', label: 'Traits from SDKs', help: 'One name to a line, such as plan', ...list()},
  {
    name: 'origins',
    label: 'Sites that may send events',
    help: 'One to a line, such as https://shop.example.com',
    ...list(),
  },
  {
    name: 'noUser',
    label: 'Ids that mean “no user”',
    help: 'One to a line. Their events are skipped',
    ...list(),
  },
];

/**
 * @param {Option[]} options
 * @returns {Pick<Setting, 'control'>}
 */
function choice(options) {
  return {control: (name) => picker(name, options, options[0][0])};
}

/** @returns {Pick<Setting, 'control' | 'parse'>} */
function number(required = true) {
  return {
    control: (name) => h('input', {name, type: 'number', min: 0, required}),
    parse: (text) => (text ? Number(text) : null),
  };
}

/** @returns {Pick<Setting, 'control' | 'parse'>} */
function yesOrNo() {
  return {
    ...choice([
      ['false', 'No'],
      ['true', 'Yes'],
    ]),
    parse: (text) => text === 'true',
  };
}

/** @returns {Pick<Setting, 'control' | 'print' | 'parse'>} */
function list() {
  return {control: (name) => h('textarea', {name, rows: 4}), print: (entries) => entries.join('\n'), parse: lines};
}

/** @param {string} text */
function lines(text) {
  return text.split('\n').flatMap((line) => line.trim() || []);
}

/** @param {string} line */
function tagAndField(line) {
  const parts = line.split('=').map((part) => part.trim());
  if (parts.length !== 2) {
    throw new Error(`“${line}” is not a tag and its field. Write it like os = context.os.name`);
  }
  return parts;
}
