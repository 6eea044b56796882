/**
 * @import {App} from '../apps.js'
 * @import {Scope} from '../overview/scope.js'
 * @import {Part} from '../overview/table-card.js'
 * @import {Totals} from './measures.js'
 */
import {button} from '../controls.js';
import {isDay, plusDays} from '../days.js';
import {h} from '../dom.js';
import {fullDay} from '../format.js';
import {change, parameter} from '../location.js';
import {monthOfWholeDays} from '../overview/scope.js';
import {tableCard} from '../overview/table-card.js';
import {measureChart, measurePicker} from './measures.js';

/**
 * One day of the range by the hour: at first, the last that has ended.
 *
 * @param {App} app
 * @param {AbortSignal} closed
 * @returns {Part}
 */
export function hours(app, closed) {
  let day = '';
  const before = button('←', () => change({day: plusDays(day, -1)}), {'aria-label': 'The day before'});
  const after = button('→', () => change({day: plusDays(day, 1)}), {'aria-label': 'The day after'});
  const {element, show} = tableCard(
    {
      name: 'hours',
      path: 'totals',
      title: 'By the hour',
      tools: [measurePicker('hourly'), h('div', {class: 'segments'}, before, after)],
      query: () => ({from: day, to: day, period: 'hour'}),
      look: () => parameter('hourly'),
      draw,
    },
    closed,
  );
  return {
    element,
    show(scope) {
      const asked = parameter('day');
      day = isDay(asked) && asked >= scope.from && asked <= scope.to ? asked : monthOfWholeDays(app, scope).to;
      before.disabled = day === scope.from;
      after.disabled = day === scope.to;
      show(scope);
    },
  };
}

/**
 * @param {Totals} totals
 * @param {Scope} _
 * @param {AbortSignal} replaced
 */
function draw(totals, _, replaced) {
  // The service writes each hour by the app's clock, and the browser's zone must play no part.
  const clock = totals.points.map(({from}) => from.slice(11, 16));
  const points = totals.points.map(({partial}, n) => ({
    tick: clock[n],
    name: clock.indexOf(clock[n]) < n ? `${clock[n]}, again` : clock[n],
    partial,
  }));
  const events = totals.points.map((hour) => hour.events);
  const resting = events.indexOf(Math.max(...events));
  const {element} = measureChart(totals, {name: 'hourly', label: 'Totals by hour', points, resting}, replaced);
  return {
    caption: `${fullDay(totals.from)}, in ${totals.timeZone}`,
    figures: [totals],
    body: element || h('p', {class: 'quiet'}, 'None of this day’s events has an amount.'),
  };
}
