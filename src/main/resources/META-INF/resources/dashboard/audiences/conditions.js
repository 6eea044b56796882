// The conditions that an audience is built from, and how they are written as the API's set expressions and read back.
import {counted} from '../format.js';
import {byName as valuesByName, describeTags} from '../tags.js';

/**
 * @typedef {object} Values what a condition's controls hold; each kind uses some
 * @property {string} [event]
 * @property {string[]} [tags]
 * @property {string[]} [traits]
 * @property {string} [minDays]
 * @property {string} [minTimes]
 * @property {string} [minAmount]
 * @property {string} [lastDays] empty for all time
 * @property {string} [name] of a flag, list or audience
 * @property {string} [text]
 */

/**
 * @typedef {object} Kind
 * @property {string} label
 * @property {Values} start
 * @property {(values: Values) => unknown} write the expression's operand
 * @property {(operand: any) => Values} read
 * @property {[is: string, isNot: string]} verb
 * @property {(values: Values) => string} words what follows the verb
 */

/**
 * @typedef {{kind: string, values: Values, negated: boolean}} Condition
 * @typedef {{match: string, conditions: Condition[]}} Definition `match` is `and` or `or`
 */

/**
 * By the operator that each writes. `custom` holds any other expression, as JSON.
 *
 * @type {Record<string, Kind>}
 */
export const KINDS = {
  active: {
    label: 'Did an event',
    start: {event: '', tags: [], minDays: '1', minTimes: '', minAmount: '', lastDays: '30'},
    write: (values) => ({
      ...activity(values),
      minDays: Number(values.minDays) > 1 ? Number(values.minDays) : undefined,
      minTimes: values.minTimes ? Number(values.minTimes) : undefined,
      minAmount: values.minAmount ? Number(values.minAmount) : undefined,
      lastDays: values.lastDays ? Number(values.lastDays) : undefined,
    }),
    read: ({event = '', tag = [], minDays = 1, minTimes = '', minAmount = '', lastDays = ''}) => ({
      event: String(event),
      tags: [tag].flat(),
      minDays: String(minDays),
      minTimes: String(minTimes),
      minAmount: String(minAmount),
      lastDays: String(lastDays),
    }),
    verb: ['did', 'did not do'],
    words: (values) =>
      [
        doing(values),
        values.minTimes && ` ${counted(Number(values.minTimes), 'time')}`,
        Number(values.minDays) > 1 && ` on ${values.minDays} days`,
        values.minAmount && ` for ${values.minAmount} or more`,
        lately(values),
      ]
        .filter(Boolean)
        .join(''),
  },
  firstSeen: {
    label: 'First did an event',
    start: {event: '', tags: [], lastDays: '30'},
    write: (values) => ({...activity(values), from: values.lastDays ? `-${Number(values.lastDays) - 1}d` : undefined}),
    read: ({event = '', tag = [], from}) => ({
      event: String(event),
      tags: [tag].flat(),
      lastDays: from ? String(1 - parseInt(from)) : '',
    }),
    verb: ['did', 'did not do'],
    words: (values) => `${doing(values)} for the first time${lately(values)}`,
  },
  trait: {
    label: 'Have traits',
    start: {traits: []},
    write: ({traits = []}) => Object.fromEntries(valuesByName(traits)),
    read: (traits) => ({
      traits: Object.entries(traits).flatMap(([name, values]) => [values].flat().map((value) => `${name}:${value}`)),
    }),
    verb: ['have', 'do not have'],
    words: ({traits = []}) => describeTags(traits),
  },
  anonymous: {
    label: 'Have never logged in',
    start: {},
    write: () => true,
    read: () => ({}),
    verb: ['are', 'are not'],
    words: () => 'anonymous',
  },
  streak: {
    label: 'Have a sign-in streak',
    start: {minDays: '7'},
    write: ({minDays}) => ({min: Number(minDays)}),
    read: ({min}) => ({minDays: String(min)}),
    verb: ['have', 'do not have'],
    words: ({minDays}) => `a streak of ${counted(Number(minDays), 'day')}`,
  },
  flag: byName('Have a flag', ['have', 'do not have'], (name) => `the flag ${name}`),
  list: byName('Are on a list', ['are', 'are not'], (name) => `on the ${name}`),
  audience: byName('Are in an audience', ['are', 'are not'], (name) => `in ${name}`),
  users: {
    label: 'Have one of these ids',
    start: {text: ''},
    write: ({text = ''}) => pastedIds(text),
    read: (ids) => ({text: ids.join('\n')}),
    verb: ['are', 'are not'],
    words: ({text = ''}) => `among ${counted(pastedIds(text).length, 'id')}`,
  },
  custom: {
    label: 'Match an expression',
    start: {text: '{"online": true}'},
    write: ({text = ''}) => parsed(text),
    read: (expression) => ({text: JSON.stringify(expression)}),
    verb: ['match', 'do not match'],
    words: () => 'an expression',
  },
};

/** @param {Definition} definition */
export function toExpression({match, conditions}) {
  const sets = conditions.map(({kind, values, negated}) =>
    negated ? {not: written(kind, values)} : written(kind, values),
  );
  return sets.length === 1 ? sets[0] : {[match]: sets};
}

/**
 * @param {any} expression
 * @returns {Definition}
 */
export function fromExpression(expression) {
  const {and, or, minus} = expression;
  /** @type {any[]} */
  const sets = and ?? or ?? (minus ? [minus[0], {not: minus[1]}] : [expression]);
  return {
    match: or ? 'or' : 'and',
    conditions: sets.map((set) => ({...recognized(set.not ?? set), negated: 'not' in set})),
  };
}

/** @param {Definition} definition */
export function inWords({match, conditions}) {
  const parts = conditions.map(
    ({kind, values, negated}) => `${KINDS[kind].verb[negated ? 1 : 0]} ${KINDS[kind].words(values)}`,
  );
  return `Users who ${parts.join(`, ${match} `)}`;
}

/**
 * Controls stand for an expression only if they would write the very same one, so that saving loses nothing.
 *
 * @param {Record<string, unknown>} set
 */
function recognized(set) {
  const [[kind, operand]] = Object.entries(set);
  const values = Object.hasOwn(KINDS, kind) && KINDS[kind].read(operand);
  return values && !(Number(values.lastDays) < 0) && canonical(written(kind, values)) === canonical(set)
    ? {kind, values}
    : {kind: 'custom', values: KINDS.custom.read(set)};
}

/**
 * @param {string} kind
 * @param {Values} values
 */
function written(kind, values) {
  const operand = KINDS[kind].write(values);
  return kind === 'custom' ? operand : {[kind]: operand};
}

/** @param {unknown} expression */
function canonical(expression) {
  return JSON.stringify(expression, (name, value) => {
    if (name === 'tag' && value) {
      return [value].flat();
    }
    return value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  });
}

/**
 * From a column or a row of a spreadsheet, or a list in JSON or SQL.
 *
 * @param {string} text
 */
function pastedIds(text) {
  return text.split(/[\n\t,;]/).flatMap((id) => id.trim().replace(/^(["'])(.*)\1$/, '$2') || []);
}

/** @param {string} text */
function parsed(text) {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new Error('The expression is not valid JSON.', {cause});
  }
}

/**
 * @param {string} label
 * @param {Kind['verb']} verb
 * @param {(name: string) => string} words
 * @returns {Kind}
 */
function byName(label, verb, words) {
  return {
    label,
    verb,
    start: {name: ''},
    write: ({name}) => name,
    read: (name) => ({name}),
    words: ({name = ''}) => words(name),
  };
}

/** @param {Values} values */
function activity({event, tags = []}) {
  return {event: event || undefined, tag: tags.length > 0 ? tags : undefined};
}

/** @param {Values} values */
function doing({event, tags = []}) {
  return (event || 'any event') + (tags.length > 0 ? ` (${describeTags(tags)})` : '');
}

/** @param {Values} values */
function lately({lastDays}) {
  return lastDays ? ` in the last ${counted(Number(lastDays), 'day')}` : '';
}
