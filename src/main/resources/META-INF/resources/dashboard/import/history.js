import {get, peek, route, send} from '../api.js';
import {Card} from '../card.js';
import {button, prompt} from '../controls.js';
import {h, table} from '../dom.js';
import {counted, moment, span} from '../format.js';
import {refresh} from '../refresh.js';
import {only} from '../roles.js';

/**
 * @typedef {object} Import
 * @property {string} id
 * @property {string | null} [name] of its file
 * @property {'running' | 'done' | 'failed' | 'undone'} state
 * @property {number} rows
 * @property {string | null} [firstDay]
 * @property {string | null} [lastDay]
 * @property {string} startedAt
 * @property {number} accepted
 * @property {string | null} [detail] why it failed
 */

const STATES = {
  running: ['accent', 'Running'],
  done: ['good', 'Done'],
  failed: ['bad', 'Failed'],
  undone: ['', 'Undone'],
};
const POLL_MILLIS = 1000;

/**
 * The app's imports, whoever sent them. While one runs, its rows are followed.
 *
 * @param {string} app
 * @param {(ids: string[]) => void} undone hears of those that have been undone
 * @param {AbortSignal} closed
 */
export function historyCard(app, undone, closed) {
  const card = new Card('imports', 'Recent imports', closed);
  card.element.classList.add('records');
  const url = route(app, ['imports']);

  /** @param {Import} each */
  function row(each) {
    const {id, name, state, rows, startedAt, detail} = each;
    const [tone, label] = STATES[state];
    const undo = () => askToUndo(app, each);
    return [
      name ?? '–',
      moment(startedAt),
      h('span', {class: `badge ${tone}`, title: detail}, label),
      h('span', {'data-import': id}, counted(rows, 'row')),
      daysOf(each) || '–',
      h(
        'div',
        {class: 'actions'},
        state !== 'undone' &&
          only('admin', button(state === 'running' ? 'Stop and undo' : 'Undo', undo, {class: 'small'})),
      ),
    ];
  }

  /**
   * Only the figures are replaced while the states stay, so that a button keeps its focus.
   *
   * @param {Import[]} shown
   * @param {AbortSignal} replaced
   */
  async function follow(shown, replaced) {
    const states = (/** @type {Import[]} */ imports) => imports.map(({id, state}) => id + state).join();
    while (!replaced.aborted) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLIS));
      /** @type {Import[]} */
      const imports = (await peek(url, replaced))?.imports ?? shown;
      if (states(imports) !== states(shown)) {
        return card.reload();
      }
      for (const {id, rows} of imports.filter(({state}) => state === 'running')) {
        card.element.querySelector(`[data-import="${CSS.escape(id)}"]`)?.replaceChildren(counted(rows, 'row'));
      }
    }
  }

  function show() {
    card.load(url, async (replaced) => {
      /** @type {{imports: Import[]}} */
      const {imports} = await get(url, replaced);
      undone(imports.filter(({state}) => state === 'undone').map(({id}) => id));
      if (imports.some(({state}) => state === 'running')) {
        follow(imports, replaced);
      }
      const headings = ['File', 'Started', 'State', 'Read', 'Days', h('span', {class: 'unseen'}, 'Action')];
      return {
        caption: 'An import can be undone for 7 days',
        body:
          imports.length > 0 ? table('Recent imports', headings, imports.map(row)) : h('p', {class: 'quiet'}, 'None.'),
      };
    });
  }

  return {element: card.element, show};
}

/**
 * @param {string} app
 * @param {Import} target
 */
async function askToUndo(app, target) {
  // If this fails, so will the undo, and the dialog then says why.
  const {movedUsers = 0} = await send('DELETE', route(app, ['imports', target.id], {dryRun: 'true'}))
    .then((answer) => answer.json())
    .catch(() => ({}));
  const moved = movedUsers > 0 ? ` So does the activity that its links moved to ${counted(movedUsers, 'user')}.` : '';
  const rows = target.state === 'done' ? `${counted(target.accepted, 'row')} of ${daysOf(target) || 'no day'}` : 'rows';
  const text = `This takes out its ${rows}. Whatever an event or another import has also recorded stays.${moved}`;
  return prompt({title: `Undo ${target.name ?? 'this import'}?`, text, action: 'Undo', fields: []}, () =>
    send('DELETE', route(app, ['imports', target.id])).then(refresh),
  );
}

/** @param {Import} each */
function daysOf({firstDay, lastDay}) {
  return firstDay && lastDay ? span({from: firstDay, to: lastDay}) : '';
}
