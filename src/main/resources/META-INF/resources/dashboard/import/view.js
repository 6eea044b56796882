/**
 * @import {App} from '../apps.js'
 * @import {View} from '../page.js'
 */
import {field, picker} from '../controls.js';
import {h} from '../dom.js';
import {only} from '../roles.js';
import {FileImport} from './file.js';
import {historyCard} from './history.js';

/**
 * @param {App} app
 * @param {AbortSignal} closed
 * @returns {View}
 */
export function importView({name}, closed) {
  const cards = h('div', {class: 'stack'});
  /** @type {Set<FileImport>} */
  const files = new Set();
  const target = picker(
    'target',
    [
      ['imports', 'Events: a user and a time in each row'],
      ['traits', 'Traits: a user, and a column for each trait'],
    ],
    'imports',
  );
  const input = h('input', {type: 'file', multiple: true, class: 'unseen'});
  const zone = h(
    'label',
    {class: 'drop'},
    input,
    h('strong', {}, 'Drop files here, or choose them'),
    h('span', {class: 'quiet'}, 'CSV, JSON, a workbook or an access log, plain, gzip or zip'),
  );

  /**
   * Each file has a card of its own. One that is chosen again takes the place of its old card, unless that is running.
   *
   * @param {FileList | null | undefined} chosen
   */
  function open(chosen) {
    const added = [...(chosen ?? [])];
    [...files].filter((old) => !old.running && added.some((file) => file.name === old.name)).forEach(discard);
    const opened = added.map(
      (file) => new FileImport(name, target.value === 'traits' ? 'traits' : 'imports', file, closed, discard),
    );
    opened.forEach((file) => files.add(file));
    cards.prepend(...opened.map(({element}) => element));
  }

  /** @param {FileImport} file */
  function discard(file) {
    files.delete(file);
    file.close();
  }

  input.addEventListener('change', () => {
    open(input.files);
    // Otherwise, choosing the same file again once it is mended would be no change.
    input.value = '';
  });
  // The whole window takes a drop, since the browser would open a file that missed the zone in place of the page.
  addEventListener(
    'dragover',
    (event) => {
      event.preventDefault();
      zone.classList.add('over');
    },
    {signal: closed},
  );
  addEventListener('dragleave', () => zone.classList.remove('over'), {signal: closed});
  addEventListener(
    'drop',
    (event) => {
      event.preventDefault();
      zone.classList.remove('over');
      open(event.dataTransfer?.files);
    },
    {signal: closed},
  );
  const history = historyCard(name, (ids) => files.forEach((file) => file.undone(ids)), closed);
  return {
    content: [
      only('admin', h('div', {id: 'holds'}, field('The files hold', target))),
      only('admin', zone),
      cards,
      history.element,
    ],
    update() {
      history.show();
      files.forEach((file) => file.retry());
    },
  };
}
