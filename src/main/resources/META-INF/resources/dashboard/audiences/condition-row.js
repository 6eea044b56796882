/**
 * @import {App} from '../apps.js'
 * @import {Option} from '../controls.js'
 * @import {Condition} from './conditions.js'
 */
import {button, field, named, picker} from '../controls.js';
import {fill, h} from '../dom.js';
import {tagPicker} from '../tags.js';
import {KINDS} from './conditions.js';

/** @type {Option[]} */
const SENSES = [
  ['', 'Users who'],
  ['not', 'All but those who'],
];

/**
 * The controls of one condition, which edit it in place.
 *
 * @param {Condition} condition
 * @param {App} app
 * @param {Record<string, string[]>} names what the trait, flag, list and audience conditions offer
 * @param {{changed: () => void, removed: () => void}} listeners
 */
export function conditionRow(condition, app, names, {changed, removed}) {
  const details = h('div', {class: 'details'});
  const offered = Object.entries(KINDS).filter(([kind]) => kind === condition.kind || names[kind]?.length !== 0);
  const kinds = picker(
    'kind',
    offered.map(([kind, {label}]) => [kind, label]),
    condition.kind,
    (kind) => {
      condition.kind = kind;
      condition.values = {...KINDS[kind].start, ...('name' in KINDS[kind].start && {name: names[kind][0]})};
      fill(details, controls());
      changed();
    },
  );
  const sense = picker('sense', SENSES, condition.negated ? 'not' : '', (value) => {
    condition.negated = value === 'not';
    changed();
  });

  function controls() {
    const {kind, values} = condition;
    const {event, tags, traits, minDays, minTimes, minAmount, lastDays, name, text} = values;
    const set = (/** @type {Condition['values']} */ edit) => {
      Object.assign(values, edit);
      changed();
    };
    /** @param {HTMLInputElement | HTMLTextAreaElement} input */
    const typed = (input) => {
      input.addEventListener('input', () => set({[input.name]: input.value}));
      return input;
    };
    return [
      event !== undefined &&
        field(
          'Event',
          picker('event', [['', 'Any event'], ...named(app.events)], event, (event) => set({event})),
        ),
      tags && tagPicker({name: 'tag', label: 'With', tags: app.tags, chosen: tags}, (tags) => set({tags})),
      traits &&
        tagPicker({name: 'trait', label: 'Traits', tags: app.traits, chosen: traits, any: 'Choose'}, (traits) =>
          set({traits}),
        ),
      minDays !== undefined &&
        field(
          'Days, at least',
          typed(h('input', {name: 'minDays', type: 'number', min: 1, required: true, value: minDays})),
        ),
      minTimes !== undefined &&
        field(
          'Times, at least',
          typed(h('input', {name: 'minTimes', type: 'number', min: 1, placeholder: 'Any', value: minTimes})),
        ),
      minAmount !== undefined &&
        field(
          'Spent, at least',
          typed(h('input', {name: 'minAmount', type: 'number', step: 'any', placeholder: 'Any', value: minAmount})),
        ),
      lastDays !== undefined &&
        field(
          'In the last … days',
          typed(h('input', {name: 'lastDays', type: 'number', min: 1, placeholder: 'Ever', value: lastDays})),
        ),
      name !== undefined &&
        field(
          'Name',
          picker(kind, named(names[kind]), name, (name) => set({name})),
        ),
      text !== undefined &&
        field(
          kind === 'users' ? 'Ids, on lines or between commas' : 'JSON',
          typed(h('textarea', {name: 'text', rows: 2, required: true}, text)),
        ),
    ];
  }

  fill(details, controls());
  return h(
    'li',
    {},
    field('Take', sense),
    field('Condition', kinds),
    details,
    button('×', removed, {'aria-label': 'Remove this condition'}),
  );
}
