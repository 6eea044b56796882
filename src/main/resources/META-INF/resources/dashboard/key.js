import {field, prompt} from './controls.js';
import {h} from './dom.js';
import {refresh} from './refresh.js';

const STORED_AS = 'rollcall-key';

/** @type {Promise<boolean> | null} */
let asking = null;

/** The key lives as long as the tab, and never enters a URL. */
export function currentKey() {
  return sessionStorage.getItem(STORED_AS) ?? '';
}

/**
 * Requests that are refused at the same time share one dialog.
 *
 * @param {string} why
 * @returns {Promise<boolean>} whether an answer was given
 */
export function askForKey(why) {
  asking ??= prompt(
    {
      title: 'API key',
      text: `${why} A read key shows the figures; changes need a stronger one. It is kept in this tab only.`,
      action: 'Use key',
      fields: [field('Key', h('input', {name: 'key', type: 'password', autocomplete: 'off', pattern: '[ -~]*'}))],
    },
    ({key}) => {
      sessionStorage.setItem(STORED_AS, key.trim());
      refresh();
    },
  ).finally(() => (asking = null));
  return asking;
}
