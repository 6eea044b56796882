import {h, table, tiles} from '../dom.js';
import {counted, span, whole} from '../format.js';
import {inFileWords} from '../wording.js';

const WARNINGS_SHOWN = 3;

/**
 * @typedef {object} Report what became of a file's rows; a refusal may carry one too
 * @property {number} rows
 * @property {number} accepted
 * @property {number} skipped
 * @property {number} rejected
 * @property {{line: number, detail: string}[]} [errors]
 * @property {(string | {line: number, detail: string})[]} [warnings]
 * @property {string | null} [firstDay]
 * @property {string | null} [lastDay]
 */

/** @param {Report} report */
export function totals({rows, accepted, skipped, rejected, firstDay, lastDay}) {
  return tiles({
    Rows: whole(rows),
    Accepted: whole(accepted),
    'Skipped, with no user': whole(skipped),
    Rejected: whole(rejected),
    ...(firstDay && lastDay && {Days: span({from: firstDay, to: lastDay})}),
  });
}

/** @param {Report} report */
export function rejectedLines({rejected, errors = []}) {
  return (
    errors.length > 0 &&
    h(
      'div',
      {class: 'rejected'},
      h('h3', {}, rejected > errors.length ? `The first ${errors.length} rejected lines` : 'Rejected lines'),
      table(
        'Rejected lines',
        ['Line', 'Why'],
        errors.map(({line, detail}) => [whole(line), inFileWords(detail)]),
      ),
    )
  );
}

/** @param {Report} report */
export function warningsOf({warnings = []}) {
  const texts = warnings.map((each) =>
    inFileWords(typeof each === 'string' ? each : `Line ${whole(each.line)}: ${each.detail}`),
  );
  const shown = texts.slice(0, WARNINGS_SHOWN);
  if (texts.length > shown.length) {
    shown.push(`And ${counted(texts.length - shown.length, 'more warning')}.`);
  }
  return shown.map((text) => h('p', {class: 'notice warning'}, text));
}
