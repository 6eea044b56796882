/** @import {Query} from '../api.js' */
import {Refusal, requireUnchanged, route, upload} from '../api.js';
import {Card} from '../card.js';
import {button, field, named, picker} from '../controls.js';
import {fill, h} from '../dom.js';
import {bytes} from '../format.js';
import {zoneInput} from '../zones.js';
import {COLUMN_PARAMETERS, columnTable} from './columns.js';
import {headOf} from './head.js';
import {asksOf, explain, lacksUsers, leniency} from './questions.js';
import {rejectedLines, totals, warningsOf} from './report.js';
import {runImport} from './run.js';
import {Turns} from './turns.js';

/** @typedef {'imports' | 'traits'} Target the route that takes a file */

const CHARSETS = ['windows-1252', 'ISO-8859-2', 'windows-1251', 'Shift_JIS', 'GB18030', 'Big5', 'EUC-KR', 'UTF-16LE'];

const previews = new Turns();
let files = 0;

/** One chosen file, from its preview to its report. */
export class FileImport {
  element = h('div', {class: 'stack'});
  /** @type {Query} */
  #options = {};
  #discarded = new AbortController();
  #sheets = h('div');
  /** Whether the preview failed for a reason that is not in the file. */
  #hindered = false;
  #previews = 0;
  #importId = '';
  #app;
  #target;
  #file;
  #closed;
  #card;

  /**
   * @param {string} app
   * @param {Target} target
   * @param {File} file
   * @param {AbortSignal} closed
   * @param {(file: FileImport) => void} discard
   */
  constructor(app, target, file, closed, discard) {
    this.name = file.name;
    this.#app = app;
    this.#target = target;
    this.#file = file;
    this.#closed = AbortSignal.any([closed, this.#discarded.signal]);
    if (/\.xlsx$/i.test(file.name)) {
      fill(
        this.#sheets,
        field('Sheet', this.#watch(h('input', {name: 'sheet', placeholder: 'Name or number', size: 12}))),
      );
    }
    this.#card = new Card(
      `file-${++files}`,
      file.name,
      this.#closed,
      this.#sheets,
      ...(target === 'imports' ? this.#logControls() : []),
      this.#picker('Charset', 'charset', [['', 'UTF-8'], ...named(CHARSETS)]),
      button('Discard', () => discard(this), {'aria-label': `Discard ${file.name}`}),
    );
    this.#card.element.classList.add('preview');
    fill(this.element, this.#card.element);
    this.#choose({});
  }

  get running() {
    return this.element.querySelector('.running') !== null;
  }

  /** Another key, or Redis's return, may let the preview through. */
  retry() {
    if (this.#hindered) {
      this.#choose({});
    }
  }

  /**
   * An import that was undone is a preview again.
   *
   * @param {string[]} ids
   */
  undone(ids) {
    if (ids.includes(this.#importId)) {
      this.#preview();
    }
  }

  #preview() {
    this.#importId = '';
    fill(this.element, this.#card.element);
  }

  close() {
    this.#discarded.abort();
    this.element.remove();
  }

  #logControls() {
    return [
      field('Event for all rows', this.#watch(h('input', {name: 'eventName', placeholder: 'None', size: 12}))),
      field('Currency for all rows', this.#watch(h('input', {name: 'currencyCode', placeholder: 'None', size: 12}))),
      this.#picker('Decimal mark', 'decimal', [
        ['', 'As the file shows'],
        ['point', 'Point: 1,234.50'],
        ['comma', 'Comma: 1.234,50'],
      ]),
      this.#picker('Dates like 03/04', 'dateOrder', [
        ['', 'As the file shows'],
        ['DMY', 'Day first'],
        ['MDY', 'Month first'],
      ]),
      field('Time zone', this.#watch(zoneInput({placeholder: 'The app’s', size: 14}))),
    ];
  }

  /**
   * @param {string} label
   * @param {string} name
   * @param {import('../controls.js').Option[]} options
   */
  #picker(label, name, options) {
    return field(label, this.#watch(picker(name, options, '')));
  }

  /** @param {HTMLInputElement | HTMLSelectElement} control */
  #watch(control) {
    control.addEventListener('change', () => this.#choose({[control.name]: control.value.trim()}));
    return control;
  }

  /** @param {Query} changes */
  async #choose(changes) {
    // Another sheet has other columns.
    const columns = 'sheet' in changes ? Object.fromEntries(COLUMN_PARAMETERS.map((name) => [name, null])) : {};
    this.#options = {...this.#options, ...columns, ...changes};
    this.#hindered = false;
    const focused = this.element.querySelector(':focus')?.getAttribute('name');
    const scrolled = this.element.querySelector('.scrolling')?.scrollLeft ?? 0;
    // Even a choice that changes no parameter has moved a picker, which must go back to the column that is read.
    await this.#card.load(String(++this.#previews), async (replaced) => {
      await requireUnchanged(this.#file);
      const head = await headOf(this.#file);
      const whole = head === this.#file;
      const url = route(this.#app, [this.#target], {...this.#parameters(), dryRun: true, cut: !whole});
      const {report, refusal} = await previews
        .take(() => upload(url, head, replaced))
        .then(
          (report) => ({report, refusal: undefined}),
          (refusal) => {
            if (refusal instanceof Refusal && refusal.status === 400) {
              return {report: refusal.fields, refusal};
            }
            this.#hindered = !replaced.aborted;
            throw refusal;
          },
        );
      this.#pointAt(asksOf(refusal));
      return {
        caption: `${bytes(this.#file.size)}. A preview of ${whole ? 'the file' : 'its start'}: nothing is written yet`,
        body: [
          report.columns && columnTable(report, this.#target, (choice) => this.#choose(choice)),
          refusal ? explain(refusal) : totals(report),
          ...warningsOf(report),
          rejectedLines(report),
          this.#offer(report, refusal, whole),
        ],
      };
    });
    this.element.querySelector('.scrolling')?.scrollTo({left: scrolled});
    if (document.activeElement === document.body) {
      this.element.querySelectorAll('select').forEach((select) => select.name === focused && select.focus());
    }
  }

  /** @param {import('./questions.js').Ask[]} asks */
  #pointAt(asks) {
    const sheets = asks.find(({parameter}) => parameter === 'sheet');
    if (sheets && !this.#sheets.querySelector('select')) {
      fill(this.#sheets, this.#picker('Sheet', 'sheet', [['', 'Choose one'], ...named(sheets.choices)]));
    }
    for (const control of this.#card.element.querySelectorAll('.heading [name]')) {
      control.ariaInvalid = String(asks.some(({parameter}) => parameter === control.getAttribute('name')));
    }
  }

  /**
   * @param {any} report
   * @param {unknown} refusal
   * @param {boolean} whole
   */
  #offer(report, refusal, whole) {
    const lenient = leniency(refusal);
    // What is refused in the start of a file may be only the cut, so the whole may still be tried.
    const worthTrying = refusal
      ? lenient || (!whole && report.columns && (asksOf(refusal).length === 0 || lacksUsers(refusal)))
      : !whole || report.accepted > 0;
    // Pressing the button may itself end the typing in a field, so the choices are read only then.
    const run = () => {
      const options = {...this.#parameters(), ...lenient, name: this.#target === 'imports' && this.name};
      const job = {app: this.#app, target: this.#target, file: this.#file, options};
      runImport(job, this.element, {back: () => this.#preview(), done: (id) => (this.#importId = id)}, this.#closed);
    };
    const label = lenient ? 'Import the rest' : `Import ${this.#target === 'traits' ? 'traits ' : ''}into ${this.#app}`;
    return worthTrying && h('div', {}, button(label, run, {class: 'primary import'}));
  }

  #parameters() {
    const {currencyCode, ...options} = this.#options;
    return {
      ...options,
      event: options.eventName ? null : options.event,
      currency: String(currencyCode ?? '').toUpperCase() || options.currency,
    };
  }
}
