/**
 * @import {App} from './apps.js'
 * @import {Scope} from './overview/scope.js'
 */
import {button, field} from './controls.js';
import {isDay, later, plusDays} from './days.js';
import {fill, h} from './dom.js';
import {fullDay} from './format.js';
import {change, parameter} from './location.js';
import {firstDay, lastDay} from './overview/scope.js';

/** @type {[label: string, days: number][]} */
const PRESETS = [
  ['14 days', 14],
  ['30 days', 30],
  ['90 days', 90],
  ['All', 19_000],
];

/** The controls for the URL's `from` and `to`. */
export class DateRange {
  /** Says why the figures are not of the dates that were typed. */
  message = h('div', {id: 'range-message', class: 'wide', 'aria-live': 'polite'});
  /**
   * The fields in which something has been typed that is no date.
   *
   * @type {Set<HTMLInputElement>}
   */
  #unfinished = new Set();
  #from = this.#input('from');
  #to = this.#input('to');
  fields = [field('From', this.#from), field('To', this.#to)];
  #buttons = PRESETS.map(([label, days]) => button(label, () => this.#choose(days)));
  presets = h('div', {class: 'segments'}, this.#buttons);
  #app;

  /** @param {App} app */
  constructor(app) {
    this.#app = app;
  }

  /**
   * @param {Scope} scope
   * @returns {boolean} whether the range has any day
   */
  show({from, to}) {
    const typedTo = isDay(parameter('to')) ? parameter('to') : to;
    const today = fullDay(this.#app.today);
    this.#setValue(this.#from, from);
    this.#setValue(this.#to, typedTo);
    const pressed = PRESETS.map(([, days]) => this.#latest(days)).findLastIndex(
      (range) => range.from === from && range.to === typedTo,
    );
    this.#buttons.forEach((each, n) => (each.ariaPressed = String(n === pressed)));

    const [unfinished] = this.#unfinished;
    const fault = unfinished
      ? `${unfinished === this.#from ? 'From' : 'To'} is not complete, or there is no such day.`
      : from > typedTo
        ? `From (${fullDay(from)}) is after To (${fullDay(typedTo)}). Change one of them.`
        : from > to && `These days have not begun. Today is ${today}.`;
    fill(
      this.message,
      fault
        ? h('p', {class: 'notice bad'}, fault)
        : typedTo > to && h('p', {class: 'footnote'}, `The figures stop at today, ${today}.`),
    );
    return !fault;
  }

  /**
   * The URL gets no dates, so that a link or a saved report moves with the calendar.
   *
   * @param {number} days
   */
  #choose(days) {
    this.#unfinished.clear();
    change({days: String(days), from: '', to: ''});
  }

  /** @param {number} days */
  #latest(days) {
    const to = lastDay(this.#app);
    return {from: later(plusDays(to, 1 - days), firstDay(this.#app)), to};
  }

  /** @param {string} name */
  #input(name) {
    // A date that is being typed passes through years like 0002. The bounds never change, since assigning one makes the
    // browser forget the digits typed so far.
    const input = h('input', {name, type: 'date', required: true, min: '1900-01-01', max: '9998-12-31'});
    /** The address that the typing in this field has led to so far. */
    let typed = '';
    input.addEventListener('focus', () => (typed = ''));
    input.addEventListener('change', () => {
      this.#unfinished[input.validity.valid ? 'delete' : 'add'](input);
      const dates = {from: this.#from.value, to: this.#to.value, days: ''};
      change(this.#unfinished.size === 0 ? dates : {}, typed === location.href);
      typed = location.href;
    });
    return input;
  }

  /**
   * Assigning even the same value would disturb typing.
   *
   * @param {HTMLInputElement} input
   * @param {string} day
   */
  #setValue(input, day) {
    if (input.value !== day && this.#unfinished.size === 0) {
      input.value = day;
    }
  }
}
