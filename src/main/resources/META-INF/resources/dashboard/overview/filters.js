/**
 * @import {App} from '../apps.js'
 * @import {Scope} from './scope.js'
 */
import {field, named, picker} from '../controls.js';
import {h} from '../dom.js';
import {change, parameter, parameters} from '../location.js';
import {DateRange} from '../range.js';
import {tagPicker} from '../tags.js';

/**
 * A picker for one of the URL's parameters. Its first option is the default.
 *
 * @param {string} label
 * @param {string} name
 * @param {import('../controls.js').Option[]} options
 */
export function setting(label, name, options) {
  return field(
    label,
    picker(name, options, parameter(name) || options[0][0], (value) => change({[name]: value})),
  );
}

/**
 * The pickers for who is counted. An app with no traits or audiences gets none for them, unless the URL names one.
 *
 * @param {App} app
 */
export function audienceFilters({traits, audiences}) {
  const chosen = parameters('trait');
  const hasAudiences = audiences.length > 0 || Boolean(parameter('audience') || parameter('exclude'));
  return [
    Object.keys(traits).length + chosen.length > 0 &&
      tagPicker({name: 'trait', label: 'Traits', tags: traits, chosen, any: 'Anyone'}, (trait) => change({trait})),
    hasAudiences && setting('Audience', 'audience', [['', 'Everyone'], ...named(audiences)]),
    hasAudiences && setting('Without', 'exclude', [['', 'No one'], ...named(audiences)]),
  ];
}

/** Until one is chosen, the period follows the range's length. */
export function periodPicker() {
  const select = picker(
    'period',
    [
      ['day', 'Day'],
      ['week', 'Week'],
      ['month', 'Month'],
    ],
    'day',
    (value) => change({period: value}),
  );
  return {element: field('Period', select), show: (/** @type {Scope} */ {period}) => (select.value = period)};
}

/**
 * The pickers that apply to every card.
 *
 * @param {App} app
 * @returns {{element: HTMLElement, show: (scope: Scope) => boolean}} `show` tells whether the range has any day
 */
export function filters(app) {
  const period = periodPicker();
  const range = new DateRange(app);

  return {
    element: h(
      'div',
      {class: 'filters', role: 'group', 'aria-label': 'Filters'},
      setting('Event', 'event', [['', 'Any event'], ...named(app.events)]),
      tagPicker({name: 'tag', label: 'Tags', tags: app.tags, chosen: parameters('tag')}, (tag) => change({tag})),
      audienceFilters(app),
      range.fields,
      period.element,
      range.presets,
      range.message,
    ),
    show(scope) {
      period.show(scope);
      return range.show(scope);
    },
  };
}
