import {get, route, send, upload} from '../api.js';
import {Card} from '../card.js';
import {button, field, form, named, picker, prompt} from '../controls.js';
import {fill, h, table} from '../dom.js';
import {counted, moment, whole} from '../format.js';
import {asksOf} from '../import/questions.js';
import {rejectedLines, warningsOf} from '../import/report.js';
import {only} from '../roles.js';
import {inFileWords} from '../wording.js';

/** @typedef {{name: string, entries: number, updatedAt: string}} Feed */

/**
 * A list's feeds, to load, replace and remove.
 *
 * @param {string} app
 * @param {string} list
 * @param {() => void} edited
 * @param {AbortSignal} closed
 */
export function feedsCard(app, list, edited, closed) {
  const card = new Card(`${list}-feeds`, `Feeds of the ${list}`, closed);
  const outcome = h('div', {class: 'stack', 'aria-live': 'polite'});
  const name = h('input', {name: 'feed', required: true});
  const chooser = h('input', {name: 'file', type: 'file', required: true});
  const columns = h('div', {class: 'contents'});
  chooser.addEventListener('change', () => {
    name.value ||= chooser.files?.[0]?.name.split('.')[0] ?? '';
    fill(columns);
  });
  const url = (/** @type {string[]} */ ...feed) => route(app, [list, 'feeds', ...feed]);

  /** @param {Record<string, string>} values */
  async function load({first, last}) {
    const [file] = chooser.files ?? [];
    const feed = name.value.trim();
    fill(outcome);
    /** @type {{feeds: Feed[]}} */
    const {feeds} = await get(url());
    const old = feeds.find((each) => each.name === feed);
    if (old && !(await mayReplace(old, file))) {
      return;
    }
    const target = route(app, [list, 'feeds', feed], {column: [first, last].filter(Boolean).join()});
    const report = await upload(target, file, closed, undefined, 'PUT').catch((refusal) => {
      offerColumns(refusal);
      throw refusal.status === 400 ? new Error(inFileWords(refusal.message)) : refusal;
    });
    const loaded = h('p', {class: 'notice good'}, `Loaded ${counted(report.accepted, 'line')} into ${feed}.`);
    fill(outcome, loaded, warningsOf(report), rejectedLines(report));
    name.value = chooser.value = '';
    fill(columns);
    changed();
  }

  /** @param {unknown} refusal */
  function offerColumns(refusal) {
    const choices = asksOf(refusal).find(({parameter}) => parameter === 'column')?.choices;
    if (choices) {
      fill(
        columns,
        field('Column', picker('first', named(choices), choices[0])),
        field('A range ends in', picker('last', [['', 'No other column'], ...named(choices)], '')),
      );
    }
  }

  /** @param {Feed} feed */
  function remove(feed) {
    const text = `Its entries (${whole(feed.entries)}) leave the ${list}.`;
    return prompt({title: `Remove ${feed.name}?`, text, action: 'Remove', fields: []}, async () => {
      await send('DELETE', url(feed.name));
      fill(outcome);
      changed();
    });
  }

  /** @param {Feed} feed */
  function row(feed) {
    const replace = () => {
      name.value = feed.name;
      chooser.focus();
      chooser.click();
    };
    const buttons = [
      button('Replace', replace, {class: 'small', 'aria-label': `Replace ${feed.name}`}),
      button('Remove', () => remove(feed), {class: 'small', 'aria-label': `Remove ${feed.name}`}),
    ];
    return [
      h('code', {}, feed.name),
      whole(feed.entries),
      moment(feed.updatedAt),
      only('moderate', h('div', {class: 'actions'}, buttons)),
    ];
  }

  function changed() {
    edited();
    card.reload();
  }

  function show() {
    card.load(url(), async (replaced) => {
      /** @type {{feeds: Feed[]}} */
      const {feeds} = await get(url(), replaced);
      const headings = ['Feed', 'Entries', 'Updated', h('span', {class: 'unseen'}, 'Actions')];
      return {
        caption: 'Files of addresses, each replaced as a whole',
        body:
          feeds.length > 0
            ? table(`Feeds of the ${list}`, headings, feeds.map(row))
            : h('p', {class: 'quiet'}, 'No feeds.'),
      };
    });
  }

  card.element.classList.add('records');
  card.element
    .querySelector('.heading')
    ?.after(only('moderate', form('Load', load, field('File', chooser), field('Name', name), columns)), outcome);
  return {element: card.element, show};
}

/**
 * @param {Feed} old
 * @param {File} file
 */
function mayReplace({name, entries}, file) {
  const text = `Its entries (${whole(entries)}) give way to those of ${file.name}.`;
  return prompt({title: `Replace ${name}?`, text, action: 'Replace', fields: []}, () => {});
}
