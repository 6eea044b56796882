/**
 * @import {App} from '../apps.js'
 * @import {Part} from './table-card.js'
 */
import {get, route} from '../api.js';
import {Card} from '../card.js';
import {h} from '../dom.js';
import {percent, span, whole} from '../format.js';
import {monthOfWholeDays} from './scope.js';

/**
 * Mean DAU over MAU, for the last 30 whole days up to the range's end.
 *
 * @param {App} app
 * @param {AbortSignal} closed
 * @returns {Part}
 */
export function ratio(app, closed) {
  const card = new Card('ratio', 'DAU/MAU', closed);
  card.element.classList.add('count');
  return {
    element: card.element,
    show({activity, to}) {
      const days = monthOfWholeDays(app, {to});
      const url = route(app.name, ['stickiness'], {...activity, ...days});
      card.load(url, async (replaced) => {
        /** @type {{users: number, meanDau: number, ratio: number, partial: boolean, exact: boolean}} */
        const month = await get(url, replaced);
        return {
          caption: span(days),
          figures: [month],
          body: [
            h('p', {class: 'figure'}, percent(month.ratio)),
            h('p', {class: 'quiet'}, `${whole(month.meanDau)} of ${whole(month.users)} on an average day`),
          ],
        };
      });
    },
  };
}
