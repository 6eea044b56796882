/** @import {Query} from '../api.js' */
import {picker} from '../controls.js';
import {h, table} from '../dom.js';

/**
 * @typedef {object} Preview
 * @property {string[]} columns
 * @property {string[]} roles
 * @property {string[][]} [sample]
 */

/** @type {import('../controls.js').Option[]} */
const ROLES = [
  ['', 'Ignore'],
  ['user', 'User'],
  ['time', 'Time'],
  ['event', 'Event'],
  ['tag', 'Tag'],
];

/**
 * A file's first rows, with a picker above each column for what it holds.
 *
 * @param {Preview} preview
 * @param {(choice: Query) => void} chose takes the import's parameters
 */
export function columnTable({columns, roles, sample = []}, chose) {
  /**
   * @param {number} column
   * @param {string} role
   */
  function assign(column, role) {
    const after = roles.map((old) => (old === role && role !== 'tag' ? '' : old)).with(column, role);
    const choice = [...new Set([roles[column], role])].filter(Boolean).map((changed) => {
      // By number, since two columns may share a name. Given no event or tag, the service would find its own again.
      const numbers = after.flatMap((each, index) => (each === changed ? [String(index + 1)] : []));
      return [changed, numbers.length === 0 && ['event', 'tag'].includes(changed) ? 'none' : numbers];
    });
    // A second choice may be made before the next preview has come.
    roles = after;
    chose(Object.fromEntries(choice));
  }

  const headings = columns.map((name, column) => {
    const joined = roles[column] === 'timePart';
    const choice = picker(`column-${column + 1}`, joined ? [['timePart', 'Time']] : ROLES, roles[column], (role) =>
      assign(column, role),
    );
    choice.disabled = joined;
    return h(
      'label',
      {class: roles[column] ? 'field chosen' : 'field', title: joined && 'This column completes the date'},
      h('span', {}, name || `Column ${column + 1}`),
      choice,
    );
  });
  return table('The first rows', headings, sample);
}
