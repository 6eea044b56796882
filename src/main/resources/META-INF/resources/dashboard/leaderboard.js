/**
 * @import {App} from './apps.js'
 * @import {View} from './page.js'
 */
import {get, route} from './api.js';
import {Card} from './card.js';
import {field, form} from './controls.js';
import {h, table} from './dom.js';
import {counted, timeOfDay, whole} from './format.js';
import {change, pageOf, parameter, parameters} from './location.js';
import {meter} from './meter.js';
import {audienceFilters, setting} from './overview/filters.js';

/** @typedef {{user: string, value: number, rank: number}} Leader */

/** @type {Record<string, string>} */
const MEASURES = {streak: 'Current streak', longestStreak: 'Longest streak', totalDays: 'All sign-ins'};
const LIMITS = ['10', '25', '100'];

/**
 * @param {App} app
 * @param {AbortSignal} closed
 * @returns {View}
 */
export function leaderboardView(app, closed) {
  const {name} = app;
  const card = new Card(
    'leaders',
    'Sign-in leaders',
    closed,
    ...audienceFilters(app),
    setting('Ranked by', 'by', Object.entries(MEASURES)),
    setting(
      'Show',
      'limit',
      LIMITS.map((limit) => [limit, `The top ${limit}`]),
    ),
  );
  const search = form(
    'Find',
    ({user}) => (user.trim() === parameter('user') ? card.reload() : change({user: user.trim()})),
    field('A user’s place', h('input', {name: 'user', placeholder: 'User id', value: parameter('user')})),
  );
  card.element.querySelector('.heading')?.after(search);

  /**
   * @param {Leader} leader
   * @param {number} most
   */
  function row({user, value, rank}, most) {
    const link = h(
      'a',
      {
        href: `${pageOf(name, 'user')}&${new URLSearchParams({user})}`,
        'aria-current': user === parameter('user') && 'true',
      },
      user,
    );
    return [whole(rank), link, counted(value, 'day'), meter('step', {reached: value / most, before: value / most})];
  }

  function update() {
    const [by, user] = [parameter('by') || 'streak', parameter('user')];
    const url = route(name, ['leaderboard'], {
      by,
      limit: parameter('limit') || LIMITS[0],
      user,
      trait: parameters('trait'),
      audience: parameter('audience'),
      exclude: parameter('exclude'),
    });
    card.load(url, async (replaced) => {
      /** @type {{leaders: Leader[], own?: Leader | null, asOf: string}} */
      const {leaders, own, asOf} = await get(url, replaced);
      const headings = ['Rank', 'User', MEASURES[by], h('span', {class: 'unseen'}, 'Bar')];
      return {
        caption: `As of ${timeOfDay(new Date(asOf))}. Ties share a rank`,
        body: [
          user &&
            h(
              'p',
              {id: 'own', class: 'notice'},
              own?.value
                ? `${user} has rank ${whole(own.rank)}, with ${counted(own.value, 'day')}.`
                : `${user} is not on this board.`,
            ),
          leaders.length > 0
            ? table(
                'Leaders',
                headings,
                leaders.map((leader) => row(leader, leaders[0].value)),
              )
            : h('p', {class: 'quiet'}, by === 'streak' ? 'No one has a streak going.' : 'No one has signed in yet.'),
        ],
      };
    });
  }

  return {content: [card.element], update};
}
