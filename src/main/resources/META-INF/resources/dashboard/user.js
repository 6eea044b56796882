/**
 * @import {App} from './apps.js'
 * @import {Content} from './card.js'
 * @import {View} from './page.js'
 */
import {get, route} from './api.js';
import {calendar} from './calendar.js';
import {Card} from './card.js';
import {button, field, form} from './controls.js';
import {isDay, later, monthStart, plusDays} from './days.js';
import {h, problem, tiles} from './dom.js';
import {counted, fullDay, span, whole} from './format.js';
import {terms} from './lists/rule.js';
import {change, parameter} from './location.js';
import {lastDay} from './overview/scope.js';
import {eventsCard} from './user/events.js';
import {recordCard} from './user/record.js';

const MONTHS = 4;

/**
 * @param {App} app
 * @param {AbortSignal} closed
 * @returns {View}
 */
export function userView(app, closed) {
  const lastMonth = () => (isDay(`${parameter('month')}-01`) ? `${parameter('month')}-01` : monthStart(lastDay(app)));
  const turn = (/** @type {number} */ pages) => change({month: monthStart(lastMonth(), pages * MONTHS).slice(0, 7)});
  const card = new Card(
    'user',
    'Activity and sign-ins',
    closed,
    h(
      'div',
      {class: 'segments'},
      button('← Earlier', () => turn(-1)),
      button('Later →', () => turn(1)),
    ),
  );
  const parts = [recordCard(app, closed), eventsCard(app, closed)];
  const cards = [card, ...parts.map((part) => part.card)];
  const search = form(
    'Look up',
    ({user}) =>
      user.trim() === parameter('user') ? cards.forEach((each) => each.reload()) : change({user: user.trim()}),
    field('User id', h('input', {name: 'user', value: parameter('user'), required: true, autofocus: true})),
  );
  return {
    content: [h('section', {class: 'card'}, search), ...cards.map(({element}) => element)],
    update() {
      const user = parameter('user');
      cards.forEach(({element}) => (element.hidden = !user));
      if (user) {
        card.load(`${lastMonth()} ${user}`, (replaced) => history(app, user, lastMonth(), replaced));
        parts.forEach(({show}) => show(user));
      }
    },
  };
}

/**
 * @param {App} app
 * @param {string} user
 * @param {string} lastMonth its first day
 * @param {AbortSignal} signal
 * @returns {Promise<Content>}
 */
async function history(app, user, lastMonth, signal) {
  const {name, weekStart} = app;
  const months = Array.from({length: MONTHS}, (_, n) => monthStart(lastMonth, n + 1 - MONTHS));
  const days = {from: months[0], to: plusDays(monthStart(lastMonth, 1), -1)};
  const {rule} = await get(route(name, ['access'], {user}), signal);
  const listed =
    rule &&
    h(
      'span',
      {class: rule.list === 'blacklist' ? 'badge bad' : 'badge good'},
      `${rule.list === 'blacklist' ? 'Blacklisted' : 'Whitelisted'}: ${terms(rule)}`,
    );
  let answers;
  try {
    answers = await Promise.all(
      [
        route(name, ['users', user, 'activity'], days),
        route(name, ['users', user, 'flags']),
        route(name, ['presence', user]),
        ...months.map((first) => route(name, ['sign-ins', user], {month: first.slice(0, 7)})),
      ].map((url) => get(url, signal)),
    );
  } catch (failure) {
    // The lists are known without Redis.
    return {body: [h('p', {class: 'who'}, h('strong', {}, user), listed), problem(failure)]};
  }
  const [activity, {flags}, {online}, ...signIns] = answers;
  if (activity.anonymousIds?.includes(user) && activity.user && activity.user !== user) {
    // Sign-ins, flags and bans are under the user's own id.
    change({user: activity.user}, true);
  }
  const [{streak, longestStreak, totalDays}] = signIns;
  const active = new Set(activity.days);
  const elsewhere = active.size > 0 ? [] : await everActive(app, user, signal);
  if (active.size + elsewhere.length + totalDays + flags.length === 0 && !online) {
    const unknown = `The app ${name} holds no activity, sign-in or flag for this id.`;
    return {body: [h('p', {class: 'who'}, h('strong', {}, user), listed), h('p', {class: 'notice warning'}, unknown)]};
  }
  const last = elsewhere.at(-1);
  return {
    caption: span(days),
    figures: [activity],
    body: [
      h(
        'p',
        {class: 'who'},
        h('strong', {}, user),
        h('span', {class: online ? 'badge good' : 'badge'}, online ? 'Online' : 'Offline'),
        listed,
        flags.map((/** @type {string} */ flag) => h('span', {class: 'badge accent', title: 'A flag'}, flag)),
      ),
      last &&
        h(
          'p',
          {class: 'notice'},
          `Not active in these months. Last active on ${fullDay(last)}. `,
          button('Show', () => change({month: last.slice(0, 7)}), {class: 'small'}),
        ),
      tiles({
        'Active in these months': counted(active.size, 'day'),
        'Sign-in streak': counted(streak, 'day'),
        'Longest streak': counted(longestStreak, 'day'),
        'All sign-ins': whole(totalDays),
      }),
      h(
        'div',
        {class: 'months'},
        months.map((first, n) => calendar(first, weekStart, active, new Set(signIns[n].days))),
      ),
      h(
        'div',
        {class: 'legend'},
        h('span', {}, h('i', {class: 'swatch active'}), 'Active'),
        h('span', {}, h('i', {class: 'swatch signed-in'}), 'Signed in'),
      ),
    ],
  };
}

/**
 * This reads a bit of every day that the app has, so it is asked only where the months in sight are empty.
 *
 * @param {App} app
 * @param {string} user
 * @param {AbortSignal} signal
 * @returns {Promise<string[]>}
 */
async function everActive({name, firstDay, lastDay, keepDays, today}, user, signal) {
  const from = firstDay && (keepDays ? later(firstDay, plusDays(today, 1 - keepDays)) : firstDay);
  if (!from || !lastDay || from > lastDay) {
    return [];
  }
  return (await get(route(name, ['users', user, 'activity'], {from, to: lastDay}), signal)).days;
}
