/**
 * @import {App} from '../apps.js'
 * @import {Option} from '../controls.js'
 * @import {View} from '../page.js'
 */
import {ask, route} from '../api.js';
import {Card} from '../card.js';
import {field, named, picker} from '../controls.js';
import {h} from '../dom.js';
import {counted, span} from '../format.js';
import {change, parameter} from '../location.js';
import {audienceFilters, setting} from '../overview/filters.js';
import {scopeOf} from '../overview/scope.js';
import {DateRange} from '../range.js';
import {section} from '../section.js';
import {funnelResult} from './result.js';
import {stepEditor, stepsOf} from './steps.js';

const USUAL_WINDOW = '7';

/** @type {Option[]} */
const WINDOWS = [0, 1, 3, 7, 14, 30, 90].map((days) => [String(days), days ? counted(days, 'day') : 'The same day']);

/** @type {Option[]} */
const ORDERS = [
  ['', 'At any later time'],
  ['later', 'On a later day'],
];

/**
 * @param {App} app
 * @param {AbortSignal} closed
 * @returns {View}
 */
export function funnelsView(app, closed) {
  const range = new DateRange(app);
  const card = new Card(
    'funnel',
    'Conversion',
    closed,
    setting('Split by', 'by', [['', 'Nothing'], ...named(Object.keys(app.tags))]),
  );
  const within = () => parameter('within') || USUAL_WINDOW;
  const order = picker('order', ORDERS, '', (order) => change({order}));
  const rules = h(
    'div',
    {class: 'filters'},
    field(
      'Finish within',
      picker('within', WINDOWS, within(), (days) => change({within: days})),
    ),
    field('The next step is', order),
  );

  function update() {
    const scope = scopeOf(app);
    card.element.hidden = !range.show(scope);
    if (card.element.hidden) {
      return;
    }
    const {from, to, activity} = scope;
    // Within the same day, no step can be on a later one.
    order.disabled = within() === '0';
    order.value = order.disabled ? '' : parameter('order');
    const [steps, by, sameDay] = [stepsOf(app), parameter('by'), order.value !== 'later'];
    const url = route(app.name, ['funnel'], {audience: activity.audience, exclude: activity.exclude});
    const question = {
      steps: steps.map(({event, tags}) => ({event: event || undefined, tag: tags.length > 0 ? tags : undefined})),
      from,
      to,
      withinDays: Number(within()),
      sameDay,
      by: by || undefined,
    };
    card.load(url + JSON.stringify(question), async (replaced) => {
      const funnel = await ask(url, question, replaced);
      const bound = sameDay
        ? 'Steps on one day count in any order, so these figures are upper bounds.'
        : 'Steps on one day do not count, so these figures are lower bounds.';
      return {
        caption: `Users who did the first step in ${span({from, to})}`,
        figures: [funnel],
        body: [funnelResult(funnel, steps, by), h('p', {class: 'footnote'}, bound)].flat(),
      };
    });
  }

  return {
    content: [
      h(
        'div',
        {class: 'filters', role: 'group', 'aria-label': 'Filters'},
        audienceFilters(app),
        range.fields,
        range.presets,
        range.message,
      ),
      h('div', {class: 'beside'}, section({id: 'steps', title: 'Steps'}, stepEditor(app), rules), card.element),
    ],
    update,
  };
}
