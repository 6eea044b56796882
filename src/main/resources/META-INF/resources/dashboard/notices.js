/**
 * @import {App} from './apps.js'
 * @import {ViewKind} from './page.js'
 */
import {Refusal} from './api.js';
import {button} from './controls.js';
import {h, problem} from './dom.js';
import {askForKey} from './key.js';

/** The app that `./run --demo` fills. */
const DEMO = 'generated-demo';

const KEYS = {analyst: 'an analyst’s or admin', moderate: 'a moderator’s or admin', admin: 'an admin'};

/**
 * What holds for a whole view.
 *
 * @param {App} app
 * @param {ViewKind} view
 */
export function notices({name, outage, may}, {edits}) {
  return [
    name === DEMO &&
      h(
        'p',
        {class: 'notice'},
        h('strong', {}, 'Generated data.'),
        ' These users and events were made up by ',
        h('code', {}, './run --demo'),
        '.',
      ),
    outage &&
      h(
        'p',
        {id: 'outage', class: 'notice warning', role: 'alert'},
        h('strong', {}, 'Only estimates are available.'),
        ' Redis cannot be reached. This page will update by itself when it is back.',
      ),
    edits &&
      !may.includes(edits) &&
      h(
        'p',
        {id: 'needs-key', class: 'notice'},
        h('strong', {}, 'Your key can only look here.'),
        ` Changes need ${KEYS[edits]} key. `,
        button('Enter another key', () => askForKey(''), {class: 'small'}),
      ),
  ];
}

/**
 * Why an app cannot be shown. A key may be for another app, or only for sending events.
 *
 * @param {unknown} failure
 */
export function failureNotice(failure) {
  if (!(failure instanceof Refusal && failure.status === 403)) {
    return problem(failure);
  }
  return h(
    'p',
    {id: 'wrong-key', class: 'notice warning', role: 'alert'},
    h('strong', {}, 'This key cannot read this app. '),
    button('Enter another key', () => askForKey(''), {class: 'small'}),
    ' or ',
    h('a', {href: './'}, 'open an app that it can read'),
    '.',
  );
}
