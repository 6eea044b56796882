/** @import {App} from '../apps.js' */
import {field, form} from '../controls.js';
import {fill, h} from '../dom.js';
import {refresh} from '../refresh.js';
import {only} from '../roles.js';
import {saveSettings} from '../settings/saving.js';

/**
 * The sites whose pages may send to an app, and a form for one more.
 *
 * @param {App} app
 */
export function originsPanel(app) {
  const listed = h('div', {id: 'origins'});
  const site = h('input', {name: 'origin', type: 'url', required: true, placeholder: 'https://shop.example.com'});

  async function allow() {
    await saveSettings(app.name, {origins: [...new Set([...app.origins, new URL(site.value).origin])]});
    site.value = '';
    refresh();
  }

  function show() {
    const sites = app.origins.includes('*') ? 'any site' : app.origins.join(', ');
    const advice = app.may.includes('admin') ? 'Allow yours first.' : 'Ask an admin to allow yours.';
    fill(
      listed,
      sites
        ? h('p', {}, 'Pages may send from ', h('strong', {}, sites), '.')
        : h('p', {class: 'notice warning'}, `No site may send yet. ${advice}`),
    );
  }

  return {
    element: h(
      'div',
      {class: 'stack'},
      listed,
      only('admin', form('Allow', allow, field('Your site’s address', site))),
    ),
    show,
  };
}
