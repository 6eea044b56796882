/**
 * @import {App} from '../apps.js'
 * @import {Scope} from '../overview/scope.js'
 * @import {Totals} from './measures.js'
 */
import {amountIn, currenciesOf, money} from '../amounts.js';
import {later, plusDays} from '../days.js';
import {h, tiles} from '../dom.js';
import {shortDay, shortMonth, span, whole} from '../format.js';
import {parameter} from '../location.js';
import {tableCard} from '../overview/table-card.js';
import {splitName, splitPicker} from '../splits.js';
import {MAX_LINES, measureChart, measurePicker} from './measures.js';

/**
 * @param {App} app
 * @param {AbortSignal} closed
 */
export function overTime(app, closed) {
  return tableCard(
    {
      name: 'totals',
      title: 'Events and revenue',
      tools: [
        measurePicker('show'),
        splitPicker(app, {
          first: [
            ['', 'Nothing'],
            ['event', 'Event'],
          ],
        }),
      ],
      query: ({from, to, period}) => ({from, to, period, by: parameter('by')}),
      look: () => parameter('show'),
      draw,
    },
    closed,
  );
}

/**
 * @param {Totals} totals
 * @param {Scope} scope
 * @param {AbortSignal} replaced
 */
function draw(totals, {period}, replaced) {
  const tick = period === 'month' ? shortMonth : shortDay;
  const points = totals.points.map((point, n) => {
    const [from, next] = [later(point.from, totals.from), totals.points[n + 1]];
    return {
      tick: tick(from),
      name: span({from, to: next ? plusDays(next.from, -1) : totals.to}),
      partial: point.partial,
    };
  });
  const {lines, element} = measureChart(totals, {name: 'show', label: `Totals by ${period}`, points}, replaced);
  const revenue = currenciesOf([totals]).map((currency) => money(amountIn(totals, currency), currency));
  const split = parameter('by') && ` and ${splitName(parameter('by'))}`;
  return {
    caption: `${span(totals)}, by ${period}${split}${lines > MAX_LINES ? `: the largest ${MAX_LINES} of ${lines}` : ''}`,
    figures: [totals],
    body: [
      tiles({Events: whole(totals.events), Users: whole(totals.users), Revenue: revenue.join(' + ') || '–'}),
      element || h('p', {class: 'quiet'}, totals.events > 0 ? 'None of these events has an amount.' : 'No events.'),
    ],
  };
}
