/**
 * @import {Content} from '../card.js'
 * @import {Step} from './steps.js'
 */
import {button} from '../controls.js';
import {h, tiles} from '../dom.js';
import {figureTable} from '../figure-table.js';
import {capital, counted, percent, whole} from '../format.js';
import {meter} from '../meter.js';
import {splitName} from '../splits.js';
import {describeTags} from '../tags.js';

/**
 * @typedef {{users: number, atLeast: number, medianSeconds?: number | null}} Reached
 * @typedef {{steps: Reached[]}} Reach
 * @typedef {Reach & {from: string, to: string, partial: boolean}} PeriodReach
 * @typedef {Reach & {by?: Record<string, Reach>, points?: PeriodReach[], partial: boolean, exact: boolean}} Funnel
 */

/** @type {[name: string, seconds: number][]} */
const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['min', 60],
  ['s', 1],
];

/**
 * @param {Funnel} funnel
 * @param {Step[]} steps
 * @param {(step: number) => unknown} saveDropouts takes the last step that they reached, from 1
 * @returns {Content['body']}
 */
export function funnelResult({steps: reached}, steps, saveDropouts) {
  const [{users: started}, finished] = [reached[0], reached[reached.length - 1]];
  if (started === 0) {
    return h('p', {class: 'quiet'}, 'No one did the first step on these days.');
  }
  const bars = steps.map((step, n) => {
    const [now, before] = [reached[n], reached[n - 1]];
    return h(
      'li',
      {},
      h(
        'p',
        {},
        h('strong', {}, title(step)),
        ' ',
        h('span', {class: 'quiet'}, now.atLeast < now.users && `${whole(now.atLeast)} to `, counted(now.users, 'user')),
        ' ',
        h('b', {}, share(now, started)),
      ),
      meter('step', {reached: now.users / started, before: (before ?? now).users / started}),
      before?.users > 0 && passage(before, now, () => saveDropouts(n)),
    );
  });
  return [
    tiles({Conversion: share(finished, started), Started: whole(started), Finished: bounds(finished, whole)}),
    h('ol', {class: 'funnel'}, bars),
  ];
}

/**
 * @param {Funnel} funnel
 * @param {Step[]} steps
 */
export function stepCells({steps: reached}, steps) {
  const [{users: started}] = reached;
  return [
    ['Step', 'Users', 'At least', 'Conversion', 'Median seconds'],
    ...reached.map((now, n) => [
      title(steps[n]),
      now.users,
      now.atLeast,
      started ? share(now, started) : '',
      now.medianSeconds,
    ]),
  ];
}

/**
 * The largest group first.
 *
 * @param {Record<string, Reach>} groups
 * @param {Step[]} steps
 * @param {string} by
 */
export function splitTable(groups, steps, by) {
  const rows = Object.entries(groups)
    .map(([name, reach]) => ({name, reached: reach.steps}))
    .filter(({reached}) => reached[0].users > 0)
    .sort((a, b) => b.reached[0].users - a.reached[0].users);
  return figureTable(
    `The funnel by ${splitName(by)}`,
    [
      {title: capital(splitName(by)), value: ({name}) => name},
      {
        title: 'Conversion',
        value: ({reached}) => share(reached[reached.length - 1], reached[0].users),
        show: (text) => h('b', {}, text),
      },
      ...steps.map((step, n) => ({
        title: title(step),
        value: (/** @type {typeof rows[0]} */ {reached}) => bounds(reached[n], String),
        show: (/** @type {unknown} */ _, /** @type {typeof rows[0]} */ {reached}) => bounds(reached[n], whole),
      })),
    ],
    rows,
  );
}

/**
 * @param {Reached} before
 * @param {Reached} now
 * @param {() => unknown} save
 */
function passage(before, now, save) {
  const dropped = before.users - now.users;
  const sure = before.atLeast === before.users && now.atLeast === now.users;
  const facts = [
    sure && `${percent(now.users / before.users)} of the step before`,
    now.medianSeconds != null && `median ${duration(now.medianSeconds)}`,
    sure && `${whole(dropped)} dropped out`,
  ];
  return h(
    'p',
    {class: 'footnote passage'},
    h('span', {}, facts.filter(Boolean).join(' · ')),
    dropped > 0 && button('Download them', save, {class: 'small', 'aria-label': 'Download those who dropped out'}),
  );
}

/**
 * @param {Reached} reached
 * @param {number} started
 */
function share(reached, started) {
  return bounds(reached, (users) => percent(users / started));
}

/**
 * Where the order of a day's events is not known, the truth lies between two figures.
 *
 * @param {Reached} reached
 * @param {(users: number) => string} format
 */
function bounds({users, atLeast}, format) {
  return atLeast < users ? `${format(atLeast)} to ${format(users)}` : format(users);
}

/**
 * In its two largest units, such as `2 h 5 min`.
 *
 * @param {number} seconds
 */
function duration(seconds) {
  const all = Math.round(seconds);
  const parts = UNITS.map(([name, length], n) => ({
    name,
    count: Math.floor((all % (UNITS[n - 1]?.[1] ?? Infinity)) / length),
  }));
  const first = parts.findIndex(({count}) => count > 0);
  return first < 0
    ? '0 s'
    : parts
        .slice(first, first + 2)
        .flatMap(({name, count}) => (count ? [`${count} ${name}`] : []))
        .join(' ');
}

/** @param {Step} step */
function title({event, tags}) {
  return (event || 'Any event') + (tags.length > 0 ? ` (${describeTags(tags)})` : '');
}
