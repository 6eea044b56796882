/**
 * @import {App} from '../apps.js'
 * @import {Content} from '../card.js'
 * @import {View} from '../page.js'
 */
import {get, route} from '../api.js';
import {Card} from '../card.js';
import {field, named, picker} from '../controls.js';
import {saveCsv} from '../csv.js';
import {fill, h} from '../dom.js';
import {fileName} from '../file-name.js';
import {span} from '../format.js';
import {change, parameter, parameters} from '../location.js';
import {audienceFilters} from '../overview/filters.js';
import {scopeOf} from '../overview/scope.js';
import {DateRange} from '../range.js';
import {splitPicker} from '../splits.js';
import {usualGoal} from '../usual-events.js';
import {armTables} from './results.js';

/** @typedef {{name: string, arms: Record<string, number>}} Experiment */

/**
 * @param {App} app
 * @param {AbortSignal} closed
 * @returns {View}
 */
export function experimentsView(app, closed) {
  const range = new DateRange(app);
  const card = new Card('results', 'Results', closed, splitPicker(app));
  const pickers = h('div', {class: 'contents'});
  const goal = () => parameters('goal')[0] ?? usualGoal(app.events);
  const goals = picker('goal', [['', 'Any event'], ...named(app.events)], goal(), (event) => change({goal: [event]}));
  const filters = h(
    'div',
    {class: 'filters', role: 'group', 'aria-label': 'Filters'},
    pickers,
    field('Goal', goals),
    audienceFilters(app),
    range.fields,
    range.presets,
    range.message,
  );

  /**
   * @param {Experiment[]} experiments
   * @param {string} name
   * @param {string[]} arms
   * @param {string} control
   */
  function showPickers(experiments, name, arms, control) {
    const focused = pickers.querySelector(':focus')?.getAttribute('name');
    const names = named(experiments.map((each) => each.name));
    fill(
      pickers,
      field(
        'Experiment',
        picker('experiment', names, name, (experiment) => change({experiment, control: ''})),
      ),
      field(
        'Control',
        picker('control', named(arms), control, (control) => change({control})),
      ),
    );
    pickers.querySelectorAll('select').forEach((select) => select.name === focused && select.focus());
  }

  /**
   * @param {import('../overview/scope.js').Scope} scope
   * @param {AbortSignal} replaced
   * @returns {Promise<Content>}
   */
  async function results({from, to, activity: {trait, audience, exclude}}, replaced) {
    /** @type {{experiments: Experiment[]}} */
    const {experiments} = await get(route(app.name, ['experiments']), replaced);
    filters.hidden = experiments.length === 0;
    if (experiments.length === 0) {
      return {body: firstSteps(app.name)};
    }
    const name = parameter('experiment') || experiments[0].name;
    const arms = Object.keys(experiments.find((each) => each.name === name)?.arms ?? {});
    const control = parameter('control') || (arms.find((arm) => arm.toLowerCase() === 'control') ?? arms[0]);
    showPickers(experiments, name, arms, control);
    const question = {event: goal(), from, to, control, trait, audience, exclude, by: parameter('by')};
    const answer = await get(route(app.name, ['experiments', name, 'results'], question), replaced);
    const {body, cells} = armTables(answer, control, question.by);
    return {
      caption: `The share of each arm’s users who did ${goal() || 'any event'} in ${span({from, to})}, once enrolled`,
      figures: [answer],
      body,
      save: () => saveCsv(cells, fileName(app.name, 'results', {of: name, ...question})),
    };
  }

  return {
    content: [filters, card.element],
    update() {
      const scope = scopeOf(app);
      card.element.hidden = !range.show(scope);
      if (!card.element.hidden) {
        card.load(location.search, (replaced) => results(scope, replaced));
      }
    },
  };
}

/** @param {string} app */
function firstSteps(app) {
  const url = new URL(route(app, ['experiments', 'checkout']), location.href);
  return [
    h(
      'p',
      {class: 'quiet'},
      'This app has no experiments. Define one, then ask for a user’s arm where your product needs it:',
    ),
    h(
      'pre',
      {tabindex: 0},
      `curl -X PUT ${url} -d '{"arms": {"control": 50, "new": 50}}'\ncurl -X POST ${url}/users/42`,
    ),
  ];
}
