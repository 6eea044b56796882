/**
 * @import {Query} from '../api.js'
 * @import {Content} from '../card.js'
 * @import {Cell} from '../csv.js'
 * @import {Child} from '../dom.js'
 * @import {Scope} from './scope.js'
 */
import {download, get, route} from '../api.js';
import {Card} from '../card.js';
import {saveCsv} from '../csv.js';
import {fileName} from '../file-name.js';

/**
 * @typedef {object} Part a card of the overview
 * @property {HTMLElement} element
 * @property {(scope: Scope) => unknown} show
 */

/**
 * A card that draws one of the API's tables, and saves that same table as CSV.
 *
 * @template Table
 * @param {object} definition
 * @param {string} definition.name
 * @param {string} [definition.path] the route, unless that is the name
 * @param {string} definition.title
 * @param {Child[]} [definition.tools]
 * @param {(scope: Scope) => Query} definition.query
 * @param {(table: Table, scope: Scope, replaced: AbortSignal) => Content & {cells?: Cell[][]}} definition.draw
 *     gives `cells` where it shows other figures than the route's own CSV has
 * @param {() => string} [definition.look] differs whenever the same table is to be drawn in another way
 * @param {AbortSignal} closed
 * @returns {Part}
 */
export function tableCard({name, path = name, title, tools = [], query, draw, look}, closed) {
  const card = new Card(name, title, closed, ...tools);
  return {
    element: card.element,
    show(scope) {
      const asked = {...scope.activity, ...query(scope)};
      const url = route(scope.app, [path], asked);
      const savedAs = fileName(scope.app, name, {...asked, show: look?.()});
      card.load(`${url} ${look?.()}`, async (replaced) => {
        const {cells, ...content} = draw(await get(url, replaced), scope, replaced);
        return {...content, save: () => (cells ? saveCsv(cells, savedAs) : download(url, savedAs))};
      });
    },
  };
}
