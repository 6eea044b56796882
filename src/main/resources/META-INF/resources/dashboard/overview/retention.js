/**
 * @import {App} from '../apps.js'
 * @import {Cohorts} from './cohorts.js'
 * @import {Scope} from './scope.js'
 */
import {named} from '../controls.js';
import {h} from '../dom.js';
import {percent, whole} from '../format.js';
import {change, parameter, parameters} from '../location.js';
import {describeTags, tagPicker} from '../tags.js';
import {cohortRowsPicker, cohortTable, returnEvent} from './cohorts.js';
import {setting} from './filters.js';
import {tableCard} from './table-card.js';

/** @type {Record<string, string>} */
const MODES = {on: 'In that period', onOrAfter: 'Then or later', every: 'In every period'};
const PERIODS = ['12', '7', '30', '60', '90'];

/**
 * @param {App} app
 * @param {AbortSignal} closed
 */
export function retention(app, closed) {
  return tableCard(
    {
      name: 'retention',
      title: 'Retention',
      tools: [
        setting('Cohort', 'cohort', [
          ['new', 'New users'],
          ['active', 'Active users'],
        ]),
        tagPicker(
          {name: 'cohortTag', label: 'First touch', tags: app.tags, chosen: parameters('cohortTag')},
          (cohortTag) => change({cohortTag}),
        ),
        cohortRowsPicker(app),
        setting(
          'Follow for',
          'periods',
          PERIODS.map((count) => [count, `${count} periods`]),
        ),
        setting('Came back', 'mode', Object.entries(MODES)),
        setting('Return event', 'returnEvent', [['', 'Any event'], ...named(app.events)]),
        setting('Show', 'show', [
          ['percent', 'Percent'],
          ['users', 'Users'],
        ]),
      ],
      query: ({from, to, period, activity}) => ({
        from,
        to,
        period,
        cohort: parameter('cohort'),
        cohortTag: parameters('cohortTag'),
        by: parameter('cohortBy'),
        periods: parameter('periods'),
        mode: parameter('mode'),
        returnEvent: returnEvent(activity.event),
      }),
      look: () => parameter('show'),
      draw: heatMap,
    },
    closed,
  );
}

/**
 * @param {Cohorts} table
 * @param {Scope} scope
 */
function heatMap(table, {period, activity}) {
  const perUser = parameter('show') !== 'users';
  const {body, cells} = cohortTable(table, period, {
    label: 'Retention by cohort',
    values: ({retained}) => retained,
    text: (users, size) => (perUser ? percent(users / size) : whole(users)),
    title: (users, size) => `${whole(users)} of ${whole(size)} users`,
    perUser,
    hottest: 1,
  });
  const touch = describeTags(parameters('cohortTag'));
  return {
    caption: `How many of each ${period}’s ${parameter('cohort') || 'new'} users${touch && `, who arrived with ${touch},`} came back`,
    figures: [table, ...table.cohorts],
    cells,
    body: [
      body,
      activity.tag.length > 0 &&
        h(
          'p',
          {class: 'footnote'},
          'The Tags filter also applies when users come back. To follow those who arrived with a tag, use First touch.',
        ),
    ].flat(),
  };
}
