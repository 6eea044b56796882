/**
 * @import {Sum} from '../amounts.js'
 * @import {Column} from '../figure-table.js'
 * @import {Point} from '../overview/chart.js'
 */
import {amountIn, currenciesOf, money, revenueColumns, titleIn} from '../amounts.js';
import {whole} from '../format.js';
import {parameter} from '../location.js';
import {chart} from '../overview/chart.js';
import {setting} from '../overview/filters.js';

/**
 * @typedef {Sum & {events: number, users: number}} Total
 * @typedef {Total & {from: string, partial?: boolean}} PeriodTotal
 * @typedef {Total & {points: PeriodTotal[]}} Course
 * @typedef {Course & {by?: Record<string, Course>, from: string, to: string, timeZone: string, partial: boolean,
 *     exact: boolean}} Totals
 */

export const MAX_LINES = 6;

/** @param {string} name the URL's parameter */
export function measurePicker(name) {
  return setting('Show', name, [
    ['', 'Events'],
    ['revenue', 'Revenue'],
    ['users', 'Users'],
  ]);
}

/**
 * @param {Total} total
 * @returns {Column<Total>[]}
 */
export function totalColumns(total) {
  return [
    {title: 'Events', value: ({events}) => events},
    {title: 'Users', value: ({users}) => users},
    ...revenueColumns(currenciesOf([total])),
  ];
}

/**
 * The chosen measure over time: bars, or the largest few lines where a split or several currencies make many.
 *
 * @param {Totals} totals
 * @param {{name: string, label: string, points: Point[], resting?: number}} content `name` is that of the measure's picker
 * @param {AbortSignal} replaced
 */
export function measureChart(totals, {name, ...content}, replaced) {
  const measures = measuresOf(totals, parameter(name));
  const courses = totals.by ? Object.entries(totals.by) : [/** @type {const} */ (['', totals])];
  const lines = courses
    .flatMap(([value, course]) =>
      measures.map(({title, of}) => ({
        name: [value, (!value || measures.length > 1) && title].filter(Boolean).join(': '),
        values: course.points.map(of),
        total: of(course),
      })),
    )
    .filter(({values}) => !totals.by || values.some(Boolean))
    .sort((a, b) => b.total - a.total);
  const series = lines.slice(0, MAX_LINES).map((line, n) => ({...line, color: `--series-${n + 1}`}));
  const format = parameter(name) === 'revenue' ? (/** @type {number} */ amount) => money(amount) : whole;
  const kind = series.length > 1 ? 'lines' : 'bars';
  return {lines: lines.length, element: series.length > 0 && chart({...content, kind, series, format}, replaced)};
}

/**
 * @param {Total} all
 * @param {string} measure
 * @returns {{title: string, of: (total: Total) => number}[]}
 */
function measuresOf(all, measure) {
  if (measure === 'revenue') {
    return currenciesOf([all]).map((currency, _, currencies) => ({
      title: titleIn('Revenue', currency, currencies),
      of: (total) => amountIn(total, currency),
    }));
  }
  return measure === 'users'
    ? [{title: 'Users', of: ({users}) => users}]
    : [{title: 'Events', of: ({events}) => events}];
}
