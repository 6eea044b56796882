/**
 * @import {Query} from '../api.js'
 * @import {Report} from './report.js'
 */
import {Refusal, route, upload} from '../api.js';
import {button} from '../controls.js';
import {fill, h} from '../dom.js';
import {bytes, counted} from '../format.js';
import {pageOf} from '../location.js';
import {refresh} from '../refresh.js';
import {explain, leniency} from './questions.js';
import {rejectedLines, totals, warningsOf} from './report.js';
import {Turns} from './turns.js';

const STOPPED = {
  imports: 'Stopped. Unless “Recent imports” says that it was done, nothing of it is kept.',
  traits: 'Stopped. If all of the file had been sent, some of its traits may be set.',
};

const turns = new Turns();

/**
 * Imports a file, and shows its progress and then its report.
 *
 * @param {{app: string, target: import('./file.js').Target, file: File, options: Query}} job
 * @param {HTMLElement} place
 * @param {{back: () => void, done: (id: string) => void}} listeners `back` returns to the preview
 * @param {AbortSignal} closed
 */
export async function runImport(job, place, listeners, closed) {
  const {app, target, file, options} = job;
  const stop = new AbortController();
  const stopped = AbortSignal.any([stop.signal, closed]);
  const stopButton = button('Stop', () => stop.abort(new Error(STOPPED[target])));
  const progress = new Progress(file.size);
  const outcome = h('div', {class: 'stack', 'aria-live': 'polite'}, h('div', {}, stopButton));
  fill(place, h('section', {class: 'card report running'}, h('h2', {}, file.name), progress.element, outcome));
  stopButton.focus();

  const running = new AbortController();
  addEventListener('beforeunload', (event) => event.preventDefault(), {signal: running.signal});
  const send = () => upload(route(app, [target], options), file, stopped, (sent) => progress.show(sent));
  try {
    // A file that waits for its turn must also stop at once.
    const report = await Promise.race([turns.take(send), rejection(stopped)]);
    listeners.done(report.id);
    fill(outcome, success(app, report));
  } catch (refusal) {
    const lenient = leniency(refusal);
    const again = () => runImport({...job, options: {...options, ...lenient}}, place, listeners, closed);
    fill(
      outcome,
      explain(refusal),
      refusal instanceof Refusal && rejectedLines(refusal.fields),
      h(
        'div',
        {class: 'tools'},
        lenient && button('Import the rest', again, {class: 'primary'}),
        button('Back to the preview', listeners.back),
      ),
    );
  }
  running.abort();
  progress.end();
  place.querySelector('.running')?.classList.remove('running');
  if (document.activeElement === document.body) {
    /** @type {HTMLElement | null} */ (outcome.querySelector('.tools > *'))?.focus({preventScroll: true});
  }
  refresh();
}

/**
 * @param {string} app
 * @param {Report} report
 */
function success(app, report) {
  const {accepted} = report;
  return [
    accepted > 0
      ? h('p', {class: 'notice good'}, `Imported ${counted(accepted, 'row')} into ${app}.`)
      : h('p', {class: 'notice warning'}, 'Nothing was imported: the file has no usable row.'),
    ...warningsOf(report),
    totals(report),
    rejectedLines(report),
    accepted > 0 && h('div', {class: 'tools'}, h('a', {class: 'button primary', href: pageOf(app)}, 'See the figures')),
  ];
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<never>}
 */
function rejection(signal) {
  return new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
}

/** The network takes a file long before the service has read it, so a full bar gives way to a moving one and a clock. */
class Progress {
  #bar = h('progress', {'aria-label': 'Import'});
  #text = h('p', {class: 'quiet'}, 'Waiting for its turn…');
  element = h('div', {class: 'progress'}, this.#bar, this.#text);
  #started = 0;
  #sent = 0;
  #ticks = 0;
  #size;

  /** @param {number} size */
  constructor(size) {
    this.#size = size;
  }

  /** @param {number} sent bytes */
  show(sent) {
    this.#sent = sent;
    this.#started ||= performance.now();
    this.#ticks ||= setInterval(() => this.show(this.#sent), 1000);
    const seconds = `${Math.round((performance.now() - this.#started) / 1000)} s`;
    if (sent < this.#size) {
      this.#bar.value = sent / this.#size;
      fill(this.#text, `${bytes(sent)} of ${bytes(this.#size)} sent · ${seconds}`);
    } else {
      this.#bar.removeAttribute('value');
      fill(this.#text, `All sent. The service is still reading and storing the rows · ${seconds}`);
    }
  }

  end() {
    clearInterval(this.#ticks);
    this.element.remove();
  }
}
