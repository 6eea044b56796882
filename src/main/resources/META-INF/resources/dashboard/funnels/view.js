/**
 * @import {App} from '../apps.js'
 * @import {Scope} from '../overview/scope.js'
 * @import {View} from '../page.js'
 * @import {Funnel} from './result.js'
 */
import {ask, download, route} from '../api.js';
import {Card} from '../card.js';
import {saveCsv} from '../csv.js';
import {h} from '../dom.js';
import {fileName} from '../file-name.js';
import {span} from '../format.js';
import {parameter} from '../location.js';
import {audienceFilters, periodPicker} from '../overview/filters.js';
import {scopeOf} from '../overview/scope.js';
import {DateRange} from '../range.js';
import {section} from '../section.js';
import {splitName, splitPicker} from '../splits.js';
import {funnelResult, splitTable, stepCells} from './result.js';
import {Rules} from './rules.js';
import {stepEditor, stepsOf} from './steps.js';
import {funnelTrend} from './trend.js';

/**
 * @param {App} app
 * @param {AbortSignal} closed
 * @returns {View}
 */
export function funnelsView(app, closed) {
  const range = new DateRange(app);
  const rules = new Rules();
  const period = periodPicker();
  const result = new Card('funnel', 'Conversion', closed, splitPicker(app));
  const split = new Card('split', 'Breakdown', closed);
  const trend = new Card('funnel-trend', 'Conversion over time', closed, period.element);
  const cards = h('div', {class: 'stack'}, result.element, split.element, trend.element);

  /** @param {Scope} scope */
  function show({from, to, period, activity: {trait, audience, exclude}}) {
    const [steps, by, limits, whom] = [stepsOf(app), parameter('by'), rules.fields(), {trait, audience, exclude}];
    const url = route(app.name, ['funnel'], whom);
    const question = {
      steps: steps.map(({event, tags}) => ({event: event || undefined, tag: tags.length > 0 ? tags : undefined})),
      from,
      to,
      ...limits,
    };
    const asked = url + JSON.stringify(question);
    const choices = {from, to, steps: steps.flatMap(({event, tags}) => [event || 'any', ...tags]), ...limits, ...whom};
    /** @param {number} step */
    const saveDropouts = (step) =>
      result.attempt(() =>
        download(
          route(app.name, ['funnel', 'members'], {...whom, step}),
          fileName(app.name, `left-after-step-${step}`, choices),
          question,
        ),
      );

    result.load(asked, async (replaced) => {
      /** @type {Funnel} */
      const funnel = await ask(url, question, replaced);
      return {
        caption: `Users who did the first step in ${span({from, to})}`,
        figures: [funnel],
        body: funnelResult(funnel, steps, saveDropouts),
        save: () => saveCsv(stepCells(funnel, steps), fileName(app.name, 'funnel', choices)),
      };
    });
    split.element.hidden = !by;
    if (by) {
      split.load(asked + by, async (replaced) => {
        /** @type {Funnel} */
        const {by: groups = {}, partial, exact} = await ask(url, {...question, by}, replaced);
        const {element, cells} = splitTable(groups, steps, by);
        return {
          caption: `By ${splitName(by)}. A tag is that of the first step`,
          figures: [{partial, exact}],
          body: element,
          save: () => saveCsv(cells, fileName(app.name, 'funnel', {...choices, by})),
        };
      });
    }
    trend.load(asked + period, async (replaced) => {
      const savedAs = fileName(app.name, 'funnel', {...choices, period});
      return funnelTrend(await ask(url, {...question, period}, replaced), {period, savedAs}, replaced);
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
      h('div', {class: 'beside'}, section({id: 'steps', title: 'Steps'}, stepEditor(app), rules.element), cards),
    ],
    update() {
      const scope = scopeOf(app);
      period.show(scope);
      cards.hidden = !range.show(scope);
      if (!cards.hidden) {
        show(scope);
      }
    },
  };
}
