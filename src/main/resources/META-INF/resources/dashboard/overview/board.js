/**
 * @import {App} from '../apps.js'
 * @import {View} from '../page.js'
 * @import {Part} from './table-card.js'
 */
import {h} from '../dom.js';
import {filters} from './filters.js';
import {scopeOf} from './scope.js';

/**
 * Rows of cards, under the filters that they share.
 *
 * @param {App} app
 * @param {Part[][]} rows
 * @returns {View}
 */
export function board(app, rows) {
  const controls = filters(app);
  const cards = h(
    'div',
    {class: 'stack'},
    rows.map((parts) =>
      h(
        'div',
        {class: 'row'},
        parts.map(({element}) => element),
      ),
    ),
  );
  return {
    content: [controls.element, cards],
    update() {
      const scope = scopeOf(app);
      cards.hidden = !controls.show(scope);
      if (!cards.hidden) {
        rows.flat().forEach((part) => part.show(scope));
      }
    },
  };
}
