/**
 * @import {Content} from '../card.js'
 * @import {Step} from './steps.js'
 */
import {h, table, tiles} from '../dom.js';
import {counted, percent, whole} from '../format.js';
import {meter} from '../meter.js';
import {describeTags} from '../tags.js';

/**
 * @typedef {{steps: {users: number}[]}} Reach
 * @typedef {Reach & {by?: Record<string, Reach>, partial: boolean, exact: boolean}} Funnel
 */

/**
 * @param {Funnel} funnel
 * @param {Step[]} steps
 * @param {string} by the tag that splits it, if any
 * @returns {Content['body']}
 */
export function funnelResult(funnel, steps, by) {
  const users = funnel.steps.map((step) => step.users);
  const [started, finished] = [users[0], users[users.length - 1]];
  if (started === 0) {
    return h('p', {class: 'quiet'}, 'No one did the first step on these days.');
  }
  return [
    tiles({Conversion: percent(finished / started), Started: whole(started), Finished: whole(finished)}),
    h(
      'ol',
      {class: 'funnel'},
      steps.map((step, n) => bar(step, users[n], users[n - 1], started)),
    ),
    funnel.by && split(funnel.by, steps, by),
  ];
}

/**
 * @param {Step} step
 * @param {number} users
 * @param {number | undefined} before those of the step before
 * @param {number} started
 */
function bar(step, users, before, started) {
  return h(
    'li',
    {},
    h(
      'p',
      {},
      h('strong', {}, title(step)),
      ' ',
      h('span', {class: 'quiet'}, counted(users, 'user')),
      ' ',
      h('b', {}, percent(users / started)),
    ),
    meter('step', {reached: users / started, before: (before ?? users) / started}),
    before
      ? h(
          'p',
          {class: 'footnote'},
          `${percent(users / before)} of the step before; ${whole(before - users)} dropped off`,
        )
      : null,
  );
}

/**
 * The largest group first.
 *
 * @param {Record<string, Reach>} groups
 * @param {Step[]} steps
 * @param {string} by
 */
function split(groups, steps, by) {
  const rows = Object.entries(groups)
    .map(([value, reach]) => ({value, users: reach.steps.map((step) => step.users)}))
    .filter(({users}) => users[0] > 0)
    .sort((a, b) => b.users[0] - a.users[0])
    .map(({value, users}) => [value, h('b', {}, percent(users[users.length - 1] / users[0])), ...users.map(whole)]);
  return h(
    'div',
    {id: 'split'},
    h('h3', {}, `By the first step’s ${by}`),
    table(`The funnel by ${by}`, [by, 'Conversion', ...steps.map(title)], rows),
  );
}

/** @param {Step} step */
function title({event, tags}) {
  return (event || 'Any event') + (tags.length > 0 ? ` (${describeTags(tags)})` : '');
}
