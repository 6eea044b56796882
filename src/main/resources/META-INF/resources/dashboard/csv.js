import {h} from './dom.js';

/** @typedef {string | number | boolean | null | undefined} Cell */

/** What a spreadsheet would run: at a cell's start, or after a separator that it may take for the file's own. */
const FORMULA = /(?<=^|[;\t\r\n])(?="*[=+\-@])/g;
const NEGATIVE_FIGURE = /^-[\d.]+[%*]*$/;

/**
 * Saves a table that the page has worked out itself.
 *
 * @param {Cell[][]} rows the headings first
 * @param {string} name
 */
export function saveCsv(rows, name) {
  const lines = rows.map((row) => `${row.map(written).join(',')}\r\n`);
  saveFile(new Blob(lines, {type: 'text/csv'}), name);
}

/**
 * @param {Blob} content
 * @param {string} name
 */
export function saveFile(content, name) {
  const href = URL.createObjectURL(content);
  h('a', {href, download: name}).click();
  URL.revokeObjectURL(href);
}

/** @param {Cell} cell */
function written(cell) {
  const given = String(cell ?? '');
  const text = typeof cell === 'string' && !NEGATIVE_FIGURE.test(given) ? given.replace(FORMULA, "'") : given;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
