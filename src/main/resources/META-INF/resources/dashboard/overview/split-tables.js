// What lifecycle and stickiness show in place of their charts, once they are split.
/**
 * @import {Lifecycle} from './lifecycle.js'
 * @import {Stickiness} from './stickiness.js'
 */
import {figureTable} from '../figure-table.js';
import {capital, percent, span} from '../format.js';
import {parameter} from '../location.js';
import {firstTouchName, splitName} from '../splits.js';

/**
 * For the last period that has ended, if any has.
 *
 * @param {Lifecycle} table
 */
export function lifecycleSplit({points, by = {}, exact}) {
  const index = Math.max(
    0,
    points.findLastIndex(({partial}) => !partial),
  );
  const rows = Object.entries(by)
    .map(([name, group]) => ({name, ...group.points[index]}))
    .map((row) => ({...row, active: row.new + row.returning + row.resurrected}))
    .filter(({active, dormant}) => active + dormant > 0)
    .sort((a, b) => b.active - a.active);
  const {element, cells} = figureTable(
    'Lifecycle, split',
    [
      {title: capital(firstTouchName(parameter('lifecycleBy'))), value: ({name}) => name},
      {title: 'New', value: (row) => row.new},
      {title: 'Returning', value: ({returning}) => returning},
      {title: 'Resurrected', value: ({resurrected}) => resurrected},
      {title: 'Dormant', value: ({dormant, partial}) => (partial ? null : dormant)},
    ],
    rows,
  );
  return {caption: span(points[index]), figures: [{exact}, points[index]], body: element, cells};
}

/** @param {Stickiness} table */
export function stickinessSplit(table) {
  const rows = Object.entries(table.by ?? {})
    .map(([name, habit]) => ({name, ...habit}))
    .filter(({users}) => users > 0)
    .sort((a, b) => b.users - a.users);
  const {element, cells} = figureTable(
    'Stickiness, split',
    [
      {title: capital(splitName(parameter('stickinessBy'))), value: ({name}) => name},
      {title: 'Users', value: ({users}) => users},
      {title: 'On an average day', value: ({meanDau}) => meanDau},
      {title: 'Share of days', value: ({ratio}) => percent(ratio)},
    ],
    rows,
  );
  return {caption: span(table), figures: [table], body: element, cells};
}
