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

/**
 * What holds for a whole view.
 *
 * @param {App} app
 * @param {ViewKind} view
 */
export function notices({name, outage, role}, {edits}) {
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
      role !== 'admin' &&
      h(
        'p',
        {id: 'needs-admin', class: 'notice'},
        h('strong', {}, `You have a ${role} key.`),
        ' Changes here need an admin key. ',
        button('Enter an admin key', () => askForKey(''), {class: 'small'}),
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
