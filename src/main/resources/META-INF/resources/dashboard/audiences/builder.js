/**
 * @import {App} from '../apps.js'
 * @import {Condition, Definition} from './conditions.js'
 */
import {ask, peek, route, send} from '../api.js';
import {audiencesOf} from '../apps.js';
import {Card} from '../card.js';
import {button, field, form, picker, prompt} from '../controls.js';
import {fill, h} from '../dom.js';
import {percent, whole} from '../format.js';
import {refresh} from '../refresh.js';
import {only} from '../roles.js';
import {section} from '../section.js';
import {conditionRow} from './condition-row.js';
import {fromExpression, inWords, KINDS, toExpression} from './conditions.js';

/** A count starts once the typing pauses for this long. */
const PAUSE_MILLIS = 250;

/** Builds an audience from controls, counts it meanwhile, and saves it. */
export class Builder {
  #name = h('input', {name: 'name', required: true});
  #match = picker(
    'match',
    [
      ['and', 'All of these'],
      ['or', 'Any of these'],
    ],
    'and',
    () => this.count(),
  );
  #rows = h('ol', {class: 'conditions'});
  #saved = h('div', {'aria-live': 'polite'});
  /** @type {Condition[]} */
  #conditions = [usual()];
  /** @type {string[]} */
  #flags = [];
  /** The audience that was opened and not yet saved. It is replaced unasked, and renamed if the name is changed. */
  #editing = '';
  #mode = h('div');
  /** What the pickers were last built from. */
  #offered = '';
  #pause = 0;
  #app;
  #closed;
  #size;

  /**
   * @param {App} app
   * @param {AbortSignal} closed
   */
  constructor(app, closed) {
    this.#app = app;
    this.#closed = closed;
    this.#size = new Card('size', 'Users', closed);
    this.#size.element.classList.add('count');
    const add = button('Add a condition', () => this.#rearrange([...this.#conditions, usual()]));
    const controls = form(
      'Save',
      () => this.#save(),
      only('analyst', field('Name', this.#name)),
      field('Match', this.#match),
      this.#rows,
      add,
    );
    only('analyst', /** @type {HTMLElement} */ (controls.querySelector('.primary')));
    const caption = 'It is counted anew whenever it is used';
    this.element = h(
      'div',
      {class: 'aside'},
      section({id: 'builder', title: 'Build an audience', caption}, this.#mode, controls, this.#saved),
      this.#size.element,
    );
    this.#draw();
  }

  /** Counts again, and offers the names that the app has now, as after an outage. */
  async update() {
    this.count();
    this.#flags = (await peek(route(this.#app.name, ['flags']), this.#closed))?.flags ?? this.#flags;
    if (this.#offered !== this.#names()) {
      const controls = () => [...this.#rows.querySelectorAll('*')].filter((each) => each.matches('[name], summary'));
      const focused = controls().findIndex((control) => control === document.activeElement);
      this.#draw();
      /** @type {HTMLElement | undefined} */ (controls()[focused])?.focus();
    }
  }

  /**
   * @param {string} name
   * @param {unknown} expression
   */
  edit(name, expression) {
    const {match, conditions} = fromExpression(expression);
    this.#name.value = name;
    this.#open(name);
    this.#match.value = match;
    this.#rearrange(conditions);
    this.#name.focus();
  }

  count() {
    const definition = this.#definition();
    const complete =
      this.#rows.querySelector(':invalid') === null &&
      !definition.conditions.some(({values}) => values.traits?.length === 0);
    this.#size.load(JSON.stringify([definition, complete]), async (replaced) => {
      if (!complete) {
        return {body: h('p', {class: 'quiet'}, 'Complete the conditions to see their count.')};
      }
      const size = await ask(route(this.#app.name, ['query']), toExpression(definition), replaced);
      const {users} = this.#app;
      return {
        figures: [size],
        body: [
          h('p', {class: 'figure', 'aria-live': 'polite'}, whole(size.count)),
          users ? h('p', {class: 'quiet'}, `${percent(size.count / users)} of all known users`) : null,
          h('p', {class: 'words'}, inWords(definition)),
        ],
      };
    });
  }

  /** @param {string} name empty for a new audience */
  #open(name) {
    this.#editing = name;
    const copy = button('Make it a new one', () => this.#open(''), {class: 'small'});
    fill(this.#mode, name && h('p', {class: 'notice'}, `Editing ${name}. Another name renames it. `, copy));
  }

  #names() {
    const {events, tags, traits, audiences} = this.#app;
    return JSON.stringify([events, tags, traits, audiences, this.#flags]);
  }

  /** @returns {Definition} */
  #definition() {
    return {match: this.#match.value, conditions: structuredClone(this.#conditions)};
  }

  /** @param {Condition[]} conditions */
  #rearrange(conditions) {
    this.#conditions = conditions.length > 0 ? conditions : [usual()];
    this.#draw();
    this.#rows.lastElementChild?.querySelector('select')?.focus();
    this.#changed();
  }

  #draw() {
    this.#offered = this.#names();
    const audience = this.#app.audiences.filter((name) => name !== this.#editing);
    const names = {trait: Object.keys(this.#app.traits), flag: this.#flags, list: ['blacklist', 'whitelist'], audience};
    const rows = this.#conditions.map((condition) =>
      conditionRow(condition, this.#app, names, {
        changed: () => this.#changed(),
        removed: () => this.#rearrange(this.#conditions.filter((other) => other !== condition)),
      }),
    );
    fill(this.#rows, rows);
  }

  #changed() {
    fill(this.#saved);
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.count(), PAUSE_MILLIS);
  }

  async #save() {
    const name = this.#name.value.trim();
    const expression = toExpression(this.#definition());
    const taken = name !== this.#editing && (await audiencesOf(this.#app.name)).some((saved) => saved.name === name);
    const question = {
      title: `Replace ${name}?`,
      text: 'An audience of that name exists.',
      action: 'Replace',
      fields: [],
    };
    if (!taken || (await prompt(question, () => {}))) {
      await send('PUT', route(this.#app.name, ['audiences', name]), /** @type {object} */ (expression));
      const old = this.#editing;
      this.#open('');
      const kept = old && old !== name && (await this.#remove(old));
      fill(this.#saved, h('p', {class: kept ? 'notice warning' : 'notice good'}, `Saved ${name}.`, kept));
      refresh();
    }
  }

  /**
   * @param {string} name
   * @returns {Promise<string>} why it stays, if it does: another audience may use it
   */
  #remove(name) {
    return send('DELETE', route(this.#app.name, ['audiences', name])).then(
      () => '',
      (failure) => (failure.status === 404 ? '' : ` But ${name} stays too: ${failure.message}`),
    );
  }
}

/** @returns {Condition} */
function usual() {
  return {kind: 'active', values: {...KINDS.active.start}, negated: false};
}
