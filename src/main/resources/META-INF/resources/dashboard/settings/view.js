/**
 * @import {App} from '../apps.js'
 * @import {View} from '../page.js'
 */
import {route, send} from '../api.js';
import {button, field, form, prompt} from '../controls.js';
import {fill, h} from '../dom.js';
import {refresh} from '../refresh.js';
import {forget} from '../remembered.js';
import {only} from '../roles.js';
import {section} from '../section.js';
import {SETTINGS} from './fields.js';
import {saveSettings} from './saving.js';

/**
 * @param {App} app
 * @returns {View}
 */
export function settingsView(app) {
  const settings = editor(app);
  return {
    content: [settings, only('admin', deletion(app))],
    update: () => settings.querySelector('fieldset')?.toggleAttribute('disabled', !app.may.includes('admin')),
  };
}

/**
 * Only what was edited is sent, so a change that someone else has made to another setting stays.
 *
 * @param {App} app
 */
function editor(app) {
  const stored = /** @type {Record<string, unknown>} */ (app);
  const rows = SETTINGS.map(({print = String, ...setting}) => {
    const input = setting.control(setting.name);
    input.value = stored[setting.name] == null ? '' : print(stored[setting.name]);
    return {...setting, input, saved: input.value};
  });
  const outcome = h('div', {id: 'saved', 'aria-live': 'polite'});

  async function save() {
    fill(outcome);
    const edited = rows.filter(({input, saved}) => input.value !== saved);
    const changes = Object.fromEntries(
      edited.map(({name, input, parse = String}) => [name, parse(input.value.trim())]),
    );
    if (!(await saveSettings(app.name, changes))) {
      return;
    }
    edited.forEach((row) => (row.saved = row.input.value));
    fill(outcome, h('p', {class: 'notice good'}, 'Saved.'));
    refresh();
  }

  const fields = rows.map(({label, help, input}) => {
    const element = field(label, input);
    element.append(h('small', {}, help));
    return element;
  });
  const controls = form('Save', save, h('fieldset', {class: 'fields'}, fields));
  only('admin', /** @type {HTMLElement} */ (controls.querySelector('.primary')));
  return section({id: 'settings', title: app.name}, controls, outcome);
}

/** @param {App} app */
function deletion({name}) {
  const caption = 'Its days, sign-ins, flags, lists and settings are removed for good';
  const ask = () =>
    prompt(
      {
        title: `Delete ${name}?`,
        text: `${caption}.`,
        action: 'Delete',
        fields: [field('Type the app’s name', h('input', {name: 'name', required: true}))],
      },
      async (typed) => {
        if (typed.name.trim() !== name) {
          throw new Error(`The app’s name is ${name}.`);
        }
        await send('DELETE', route(name));
        forget(name);
        location.assign('./');
      },
    );
  return section(
    {id: 'deletion', title: 'Delete this app', caption},
    h('div', {}, button('Delete…', ask, {class: 'danger'})),
  );
}
