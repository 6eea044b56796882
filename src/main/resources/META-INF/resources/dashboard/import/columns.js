/** @import {Query} from '../api.js' */
import {picker} from '../controls.js';
import {h, table} from '../dom.js';

/**
 * @typedef {object} Preview
 * @property {string[]} columns
 * @property {string[]} [roles]
 * @property {string[][]} [sample]
 */

/** @type {import('../controls.js').Option[]} */
const ROLES = [
  ['', 'Ignore'],
  ['user', 'User'],
  ['anonymous', 'Visitor'],
  ['time', 'Time'],
  ['event', 'Event'],
  ['id', 'Event id'],
  ['amount', 'Amount'],
  ['factor', '× Amount'],
  ['currency', 'Currency'],
  ['tag', 'Tag'],
];

/** @type {import('../controls.js').Option[]} */
const TRAIT_ROLES = [...ROLES.slice(0, 2), ['trait', 'Trait']];

/** The parameters that name columns. */
export const COLUMN_PARAMETERS = [...ROLES, ...TRAIT_ROLES].flatMap(([role]) =>
  role && role !== 'factor' ? [role] : [],
);

/**
 * A file's first rows, with a picker above each column for what it holds.
 *
 * @param {Preview} preview
 * @param {import('./file.js').Target} target
 * @param {(choice: Query) => void} chose takes the import's parameters
 */
export function columnTable({columns, roles: read = columns.map(() => ''), sample = []}, target, chose) {
  // The service calls both columns of a product `amount`.
  let roles = read.map((role, column) => (role === 'amount' && column > read.indexOf(role) ? 'factor' : role));

  /**
   * @param {number} column
   * @param {string} role
   */
  function assign(column, role) {
    const after = roles
      .map((old) => (old === role && role !== 'tag' && role !== 'trait' ? '' : old))
      .with(column, role);
    const choice = [roles[column], role].filter(Boolean).map((changed) => parameterFor(changed, after));
    // A second choice may be made before the next preview has come.
    roles = after;
    chose(Object.fromEntries(choice));
  }

  const offered = target === 'traits' ? TRAIT_ROLES : ROLES;
  const headings = columns.map((name, column) => {
    const joined = roles[column] === 'timePart';
    const choice = picker(`column-${column + 1}`, joined ? [['timePart', 'Time']] : offered, roles[column], (role) =>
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

/**
 * Columns go by number, since two may share a name. Given no column for a role, the service would find its own again.
 *
 * @param {string} role
 * @param {string[]} roles of each column
 * @returns {[string, string | string[]]}
 */
function parameterFor(role, roles) {
  const numbers = (/** @type {string} */ wanted) =>
    roles.flatMap((each, index) => (each === wanted ? [String(index + 1)] : []));
  if (role === 'amount' || role === 'factor') {
    return ['amount', [...numbers('amount'), ...numbers('factor')].join('*') || 'none'];
  }
  return [role, roles.includes(role) || ['user', 'time', 'trait'].includes(role) ? numbers(role) : 'none'];
}
