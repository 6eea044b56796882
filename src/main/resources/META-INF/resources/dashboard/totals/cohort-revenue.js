/**
 * @import {App} from '../apps.js'
 * @import {Cohort, Cohorts} from '../overview/cohorts.js'
 * @import {Scope} from '../overview/scope.js'
 */
import {money} from '../amounts.js';
import {named} from '../controls.js';
import {h} from '../dom.js';
import {counted} from '../format.js';
import {parameter} from '../location.js';
import {cohortRowsPicker, cohortTable, returnEvent} from '../overview/cohorts.js';
import {setting} from '../overview/filters.js';
import {tableCard} from '../overview/table-card.js';

/**
 * What each period's new users went on to spend.
 *
 * @param {App} app
 * @param {AbortSignal} closed
 */
export function cohortRevenue(app, closed) {
  const currencies = app.tags.currency ?? [];
  const currency = () => parameter('currency') || currencies[0];
  return tableCard(
    {
      name: 'cohort-revenue',
      path: 'retention',
      title: 'Revenue by cohort',
      tools: [
        currencies.length > 0 && setting('Currency', 'currency', named([...currencies, '(none)'])),
        cohortRowsPicker(app),
        setting('Show', 'spent', [
          ['', 'Per user, so far'],
          ['total', 'Total in that period'],
        ]),
      ],
      query: ({from, to, period, activity}) => ({
        from,
        to,
        period,
        amounts: true,
        currency: currency(),
        by: parameter('cohortBy'),
        returnEvent: returnEvent(activity.event),
      }),
      look: () => parameter('spent'),
      draw: (/** @type {Cohorts} */ table, scope) => draw(table, scope, currency()),
    },
    closed,
  );
}

/**
 * @param {Cohorts} table
 * @param {Scope} scope
 * @param {string | undefined} currency
 */
function draw(table, {period}, currency) {
  const perUser = parameter('spent') !== 'total';
  const values = (/** @type {Cohort} */ {amounts = []}) => (perUser ? runningSums(amounts) : amounts);
  const hottest = table.cohorts
    .flatMap((cohort) => values(cohort).map((amount) => amount / cohort.size || 0))
    .reduce((most, each) => Math.max(most, each), 0);
  const {body, cells} = cohortTable(table, period, {
    label: 'Revenue by cohort',
    values,
    text: (amount, size) => money(perUser ? amount / size : amount),
    title: (amount, size) => `${money(amount, currency)} from ${counted(size, 'user')}`,
    perUser,
    hottest,
  });
  const spent = table.cohorts.some(({amounts}) => amounts?.some(Boolean));
  return {
    caption: perUser
      ? `What each ${period}’s new users had spent on average, by the end of each ${period}`
      : `What each ${period}’s new users spent in all, in each ${period}`,
    figures: [table, ...table.cohorts],
    cells,
    body: spent ? body : h('p', {class: 'quiet'}, 'None of these users’ events has an amount.'),
  };
}

/** @param {number[]} amounts */
function runningSums(amounts) {
  let sum = 0;
  return amounts.map((amount) => (sum += amount));
}
