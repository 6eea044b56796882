/**
 * @import {Cell} from './csv.js'
 * @import {Child} from './dom.js'
 */
import {table} from './dom.js';
import {whole} from './format.js';

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => Cell} value as the CSV has it
 * @property {(value: any, row: Row) => Child | Child[]} [show] by default, text as it is and a number as a count
 */

/**
 * One table, for the page and for its CSV.
 *
 * @template Row
 * @param {string} label
 * @param {Column<Row>[]} columns
 * @param {Row[]} rows
 */
export function figureTable(label, columns, rows) {
  const headings = columns.map(({title}) => title);
  const element = table(
    label,
    headings,
    rows.map((row) => columns.map((column) => shown(column, row))),
  );
  element.classList.add('figures');
  return {element, cells: [headings, ...rows.map((row) => columns.map(({value}) => value(row)))]};
}

/**
 * @template Row
 * @param {Column<Row>} column
 * @param {Row} row
 */
function shown({value, show}, row) {
  const cell = value(row);
  if (cell == null) {
    return '–';
  }
  return show?.(cell, row) ?? (typeof cell === 'number' ? whole(cell) : String(cell));
}
