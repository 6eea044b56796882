/**
 * @import {App} from '../apps.js'
 * @import {View} from '../page.js'
 */
import {route} from '../api.js';
import {button} from '../controls.js';
import {h} from '../dom.js';
import {currentKey} from '../key.js';
import {pageOf} from '../location.js';
import {refresh} from '../refresh.js';
import {counts} from './counts.js';
import {filters} from './filters.js';
import {lifecycle} from './lifecycle.js';
import {ratio} from './ratio.js';
import {retention} from './retention.js';
import {scopeOf} from './scope.js';
import {stickiness} from './stickiness.js';
import {trend} from './trend.js';

/**
 * @param {App} app
 * @param {AbortSignal} closed
 * @returns {View}
 */
export function overview(app, closed) {
  if (!app.lastDay && !app.outage) {
    return {content: [firstSteps(app)]};
  }
  const controls = filters(app);
  const rows = [
    [...counts(app, closed), ratio(app, closed)],
    [trend(app, closed)],
    [retention(app, closed)],
    [lifecycle(closed), stickiness(app, closed)],
  ];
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

/** @param {App} app */
function firstSteps({name}) {
  const curl = [
    `curl ${new URL(route(name, ['events']), location.href)}`,
    ...(currentKey() ? ['-H "Authorization: Bearer $KEY"'] : []),
    "-H 'Content-Type: application/json'",
    '-d \'{"user": "42"}\'',
  ];
  return h(
    'section',
    {id: 'first-steps', class: 'card'},
    h('h2', {}, 'No one has been here yet'),
    h('p', {class: 'quiet'}, 'Record this app’s first event, and its figures appear here.'),
    h('pre', {tabindex: 0}, curl.join(' \\\n  ')),
    h(
      'div',
      {class: 'tools'},
      button('Check again', refresh, {class: 'primary'}),
      h('a', {class: 'button', href: pageOf(name, 'import')}, 'Import a log'),
    ),
    h(
      'p',
      {class: 'footnote'},
      'To look around with generated data, start the service with ',
      h('code', {}, './run --demo'),
      '.',
    ),
  );
}
