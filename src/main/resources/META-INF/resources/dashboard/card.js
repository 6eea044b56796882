/** @import {Child} from './dom.js' */
import {Refusal} from './api.js';
import {button} from './controls.js';
import {fill, h, problem} from './dom.js';
import {capital} from './format.js';
import {onRefresh} from './refresh.js';
import {inPageWords} from './wording.js';

/**
 * @typedef {object} Quality what an answer says of itself
 * @property {boolean} [partial]
 * @property {boolean} [exact]
 * @property {number} [sampleRate]
 * @property {string[]} [warnings]
 */

/**
 * @typedef {object} Content
 * @property {Child | Child[]} body
 * @property {string} [caption]
 * @property {Quality[]} [figures]
 * @property {() => unknown} [save] downloads it as CSV
 */

/** A titled part of a view, which loads and fails apart from the others. */
export class Card {
  #caption = h('p', {class: 'caption'});
  #marks = h('span', {class: 'marks'});
  #body = h('div', {class: 'body'});
  #failure = h('div');
  #csv = h('div');
  #loading = new AbortController();
  #asked = '';
  #again = async () => {};

  /**
   * @param {string} id
   * @param {string} title
   * @param {AbortSignal} closed
   * @param {...Child} tools
   */
  constructor(id, title, closed, ...tools) {
    this.element = h(
      'section',
      {id, class: 'card', 'aria-label': title},
      h(
        'div',
        {class: 'heading'},
        h('div', {}, h('h2', {}, title, this.#marks), this.#caption),
        h('div', {class: 'tools'}, tools, this.#csv),
      ),
      this.#failure,
      this.#body,
    );
    closed.addEventListener('abort', () => this.#loading.abort());
    onRefresh('expired', () => (this.#asked = ''), closed);
  }

  /**
   * Shows an answer, unless it is shown already. Dropping the question before it stops the service's work on that.
   *
   * @param {string} asked differs whenever the content would
   * @param {(replaced: AbortSignal) => Promise<Content>} answer
   */
  async load(asked, answer) {
    if (asked === this.#asked) {
      return;
    }
    this.#asked = asked;
    this.#again = () => this.load(asked, answer);
    this.#loading.abort();
    const {signal} = (this.#loading = new AbortController());
    this.element.ariaBusy = 'true';
    const {
      body,
      caption,
      figures = [],
      save,
    } = await answer(signal).catch((failure) => {
      if (!signal.aborted) {
        this.#asked = '';
      }
      if (failure.status === 409) {
        // The app does not hold what this needs, such as the times of events. Nothing has gone wrong.
        return /** @type {Content} */ ({body: h('p', {class: 'notice'}, capital(failure.message))});
      }
      const retry =
        failure instanceof Refusal && failure.passing && button('Try again', () => this.reload(), {class: 'small'});
      return /** @type {Content} */ ({body: [problem(failure), h('div', {}, retry)]});
    });
    if (!signal.aborted) {
      fill(this.#failure);
      fill(this.#caption, caption);
      fill(this.#marks, marks(figures));
      fill(this.#body, warningsOf(figures), body);
      const label = {'aria-label': `${this.element.ariaLabel} as CSV`};
      fill(this.#csv, save && button('CSV', () => this.attempt(async () => save()), label));
      this.element.ariaBusy = 'false';
    }
  }

  /** Asks the last question again. */
  reload() {
    this.#asked = '';
    return this.#again();
  }

  /**
   * Runs an action, and shows its failure above the content.
   *
   * @param {() => Promise<unknown>} action
   */
  async attempt(action) {
    fill(this.#failure);
    await action().catch((failure) => fill(this.#failure, problem(failure)));
  }
}

let dataLost = false;

/**
 * Says why figures are not exact from now on, which an answer does not say itself.
 *
 * @param {boolean} lost
 */
export function markLoss(lost) {
  dataLost = lost;
}

/** @param {Quality[]} figures */
function warningsOf(figures) {
  const texts = new Set(figures.flatMap(({warnings = []}) => warnings));
  return [...texts].map((text) => h('p', {class: 'notice warning'}, capital(inPageWords(text))));
}

/** @param {Quality[]} figures */
function marks(figures) {
  const explained = figures.some((figure) => figure.exact === false && figure.warnings?.length);
  const sampled = figures.some((figure) => figure.sampleRate !== undefined);
  return [
    figures.some((figure) => figure.partial) &&
      mark('Partial', '', 'Some of this period has not ended, or lies after the last day with data'),
    sampled && mark('Sampled', 'warning', 'Redis is unreachable, so this is estimated from a sample of users'),
    !sampled &&
      figures.some((figure) => figure.exact === false) &&
      (dataLost
        ? mark('Data lost', 'warning', 'Redis has lost writes that cannot be put back, so this may be wrong')
        : explained
          ? mark('Not exact', 'warning', 'The note below says why')
          : mark(
              'Catching up',
              'warning',
              'Events are on their way to Redis, an import is running, or visitors are being merged, so this may change',
            )),
  ];
}

/**
 * @param {string} label
 * @param {string} tone
 * @param {string} meaning
 */
function mark(label, tone, meaning) {
  return h('span', {class: `badge ${tone}`, title: meaning}, label);
}
