import {fill, h} from './dom.js';

/** Past this many values, the picker gets a search field. */
const FEW = 15;

/**
 * A picker for any number of tags, each written `name:value`. An event must have one chosen value of each name.
 *
 * @param {object} content
 * @param {string} content.name
 * @param {string} content.label
 * @param {Record<string, string[]>} content.tags
 * @param {string[]} content.chosen one that is not among the tags is added, so that the picker never hides a filter
 * @param {string} [content.any] what it says while none is chosen
 * @param {(chosen: string[]) => void} changed
 */
export function tagPicker({name, label, tags, chosen, any = 'Any tag'}, changed) {
  const known = Object.entries(tags).flatMap(([tag, values]) => values.map((value) => `${tag}:${value}`));
  const picked = new Set(chosen);
  const summary = h('summary', {'aria-description': label}, describeTags(chosen) || any);
  const groups = h('div', {class: 'choices'});
  const search = h('input', {
    type: 'search',
    placeholder: 'Search',
    'aria-label': 'Search',
    hidden: known.length <= FEW,
  });
  const details = h('details', {class: 'tags', 'data-name': name}, summary, h('div', {class: 'panel'}, search, groups));

  function list() {
    const wanted = search.value.trim().toLowerCase();
    const found = [...new Set([...known, ...picked])].filter((tag) => tag.toLowerCase().includes(wanted));
    const sets = [...byName(found)].map(([tag, values]) =>
      h(
        'fieldset',
        {},
        h('legend', {}, tag),
        values.map((value) => box(`${tag}:${value}`, value)),
      ),
    );
    fill(groups, sets.length > 0 ? sets : h('p', {class: 'quiet'}, 'None.'));
  }

  /**
   * @param {string} tag
   * @param {string} text
   */
  function box(tag, text) {
    const input = h('input', {type: 'checkbox', value: tag, checked: picked.has(tag)});
    input.addEventListener('change', () => {
      picked[input.checked ? 'add' : 'delete'](tag);
      fill(summary, describeTags([...picked]) || any);
      changed([...picked]);
    });
    return h('label', {}, input, text);
  }

  search.addEventListener('input', list);
  summary.addEventListener('click', list);
  details.addEventListener('keydown', (event) => {
    if (event.key === 'Escape') {
      details.open = false;
      summary.focus();
    }
  });
  return h('div', {class: 'field'}, h('span', {}, label), details);
}

/**
 * Such as `country: DE or FR, platform: ios`.
 *
 * @param {string[]} tags
 */
export function describeTags(tags) {
  return [...byName(tags)].map(([name, values]) => `${name}: ${values.join(' or ')}`).join(', ');
}

/** @param {string[]} tags */
export function byName(tags) {
  /** @type {Map<string, string[]>} */
  const groups = new Map();
  for (const tag of tags) {
    const [name, ...value] = tag.split(':');
    const values = groups.get(name) ?? [];
    values.push(value.join(':'));
    groups.set(name, values);
  }
  return groups;
}

for (const type of ['pointerdown', 'focusin']) {
  addEventListener(type, (event) => {
    for (const open of document.querySelectorAll('details.tags[open]')) {
      open.toggleAttribute('open', event.composedPath().includes(open));
    }
  });
}
