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
import {board} from './board.js';
import {counts} from './counts.js';
import {lifecycle} from './lifecycle.js';
import {ratio} from './ratio.js';
import {retention} from './retention.js';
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
  return board(app, [
    [...counts(app, closed), ratio(app, closed)],
    [trend(app, closed)],
    [retention(app, closed)],
    [lifecycle(closed), stickiness(app, closed)],
  ]);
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
