/**
 * @import {App} from '../apps.js'
 * @import {Total, Totals} from './measures.js'
 */
import {h} from '../dom.js';
import {figureTable} from '../figure-table.js';
import {capital, span} from '../format.js';
import {parameter} from '../location.js';
import {tableCard} from '../overview/table-card.js';
import {splitName, splitPicker} from '../splits.js';
import {totalColumns} from './measures.js';

const by = () => parameter('rows') || 'event';

/**
 * The range's totals for each event, or each value of a tag.
 *
 * @param {App} app
 * @param {AbortSignal} closed
 */
export function breakdown(app, closed) {
  return tableCard(
    {
      name: 'breakdown',
      path: 'totals',
      title: 'Breakdown',
      tools: [splitPicker(app, {name: 'rows', first: [['event', 'Event']]})],
      query: ({from, to}) => ({from, to, by: by()}),
      draw,
    },
    closed,
  );
}

/** @param {Totals} totals */
function draw(totals) {
  /** @type {(Total & {name: string})[]} */
  const rows = Object.entries(totals.by ?? {})
    .map(([name, total]) => ({...total, name}))
    .filter(({events}) => events > 0)
    .sort((a, b) => b.events - a.events);
  const {element, cells} = figureTable(
    `Totals by ${splitName(by())}`,
    [{title: capital(splitName(by())), value: ({name}) => name}, ...totalColumns(totals)],
    rows,
  );
  return {
    caption: span(totals),
    figures: [totals],
    cells,
    body: rows.length > 0 ? element : h('p', {class: 'quiet'}, 'No events.'),
  };
}
