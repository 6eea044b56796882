/** @import {App} from './apps.js' */
import {peek, route} from './api.js';
import {markLoss} from './card.js';
import {button} from './controls.js';
import {fill, h} from './dom.js';
import {timeOfDay} from './format.js';
import {failureNotice, notices} from './notices.js';
import {expireAnswers, onRefresh} from './refresh.js';
import {saveReportButton} from './reports/saving.js';
import {showControlsFor} from './roles.js';
import {alike, statuses} from './status.js';

/**
 * @typedef {object} View
 * @property {Node[]} content
 * @property {() => void} [update] shows what the URL now asks for, and reads again what a refresh has expired
 */

/**
 * @typedef {object} ViewKind
 * @property {string} name
 * @property {string} title
 * @property {(app: App, closed: AbortSignal) => View} open a refresh changes the app's fields in place
 * @property {import('./roles.js').Role} [edits] the role that its changes need
 * @property {boolean} [report] whether it can be saved as one; its URL must hold no user id, which erasure would miss
 * @property {boolean} [rebuilt] whether it is opened anew when the app's names change; the URL must hold all its state
 */

/** A view of one app. It follows the service through outages and changes of key, and keeps what was typed. */
export class Page {
  #notices = h('div', {class: 'stack'});
  #content = h('div', {class: 'stack'});
  #readAt = h('span', {id: 'read-at', class: 'quiet'});
  #opened = new AbortController();
  #reading = new AbortController();
  #failed = false;
  /** @type {View} */
  #view = {content: []};
  #kind;
  #app;
  #read;
  #closed;

  /**
   * @param {ViewKind} kind
   * @param {App} app
   * @param {(signal: AbortSignal) => Promise<App>} read
   * @param {AbortSignal} closed
   */
  constructor(kind, app, read, closed) {
    this.#kind = kind;
    this.#app = app;
    this.#read = read;
    this.#closed = closed;
    const again = button('Refresh', () => this.#refresh(), {id: 'refresh', class: 'small'});
    const title = h(
      'div',
      {class: 'title'},
      h('h1', {}, kind.title),
      this.#readAt,
      kind.report && saveReportButton(app.name),
      again,
    );
    this.elements = [title, this.#notices, this.#content];
  }

  start() {
    markLoss(this.#app.lost);
    this.#open();
    this.#update();
    addEventListener('parameters', () => this.#view.update?.(), {signal: this.#closed});
    onRefresh('asked', () => this.#refresh(), this.#closed);
    this.#follow();
  }

  #open() {
    this.#opened.abort();
    this.#opened = new AbortController();
    this.#view = this.#kind.open(this.#app, AbortSignal.any([this.#closed, this.#opened.signal]));
    fill(this.#content, this.#view.content);
  }

  #update() {
    showControlsFor(this.#app.may);
    fill(this.#notices, notices(this.#app, this.#kind));
    fill(this.#readAt, `Read at ${timeOfDay(new Date())}`);
    this.#view.update?.();
  }

  async #refresh() {
    this.#reading.abort();
    this.#reading = new AbortController();
    const signal = AbortSignal.any([this.#closed, this.#reading.signal]);
    try {
      const app = await this.#read(signal);
      const renamed = names(app) !== names(this.#app);
      Object.assign(this.#app, {outage: false}, app);
      this.#failed = false;
      markLoss(app.lost);
      expireAnswers();
      if (renamed && this.#kind.rebuilt) {
        this.#open();
      }
      this.#update();
    } catch (failure) {
      if (!signal.aborted) {
        this.#failed = true;
        fill(this.#notices, failureNotice(failure));
      }
    }
  }

  async #follow() {
    const app = this.#app;
    for await (const status of statuses(app.name, this.#closed)) {
      const changed = status ? this.#failed || !alike(status, app) : !this.#failed;
      // One master of a Cluster can answer for the status while another is still away.
      if (changed || (status?.redis && app.outage && (await peek(route(app.name), this.#closed)))) {
        await this.#refresh();
      }
    }
  }
}

/**
 * What a view builds its controls from.
 *
 * @param {App} app
 */
function names({events, tags, traits, audiences, lastDay, outage}) {
  return JSON.stringify([events, tags, traits, audiences, Boolean(lastDay || outage)]);
}
