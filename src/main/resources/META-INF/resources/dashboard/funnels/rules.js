/** @import {Option} from '../controls.js' */
import {field, picker} from '../controls.js';
import {h} from '../dom.js';
import {counted} from '../format.js';
import {change, parameter} from '../location.js';

const USUAL_LIMIT = '7';

/**
 * A bare number is of calendar days.
 *
 * @type {Option[]}
 */
const LIMITS = [
  ['5m', '5 minutes'],
  ['30m', '30 minutes'],
  ['2h', '2 hours'],
  ['24h', '24 hours'],
  ['0', 'The same day'],
  ['1', 'The next day'],
  ...[3, 7, 14, 30, 90].map((days) => /** @type {Option} */ ([String(days), counted(days, 'day')])),
];

/** @type {Option[]} */
const ORDERS = [
  ['', 'At any later time'],
  ['later', 'On a later day'],
];

/** The controls for how soon, and how late, the steps may follow each other. */
export class Rules {
  #limit = picker('within', LIMITS, parameter('within') || USUAL_LIMIT, (within) => change({within}));
  #order = picker('order', ORDERS, '', (order) => change({order}));
  element = h('div', {class: 'filters'}, field('Finish within', this.#limit), field('The next step is', this.#order));

  /** The rules as the service takes them. A limit within a day leaves no later day to choose. */
  fields() {
    const limit = this.#limit.value;
    const days = /^\d+$/.test(limit) ? Number(limit) : null;
    this.#order.disabled = !days;
    this.#order.value = days ? parameter('order') : '';
    return days === null ? {within: limit} : {withinDays: days, sameDay: this.#order.value !== 'later'};
  }
}
