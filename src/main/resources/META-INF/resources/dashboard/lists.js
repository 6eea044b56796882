/**
 * @import {App} from './apps.js'
 * @import {Rule} from './lists/rule.js'
 * @import {View} from './page.js'
 */
import {get, route, send} from './api.js';
import {Card} from './card.js';
import {button, field, form, prompt} from './controls.js';
import {fill, h, table} from './dom.js';
import {moment} from './format.js';
import {addForm} from './lists/add.js';
import {feedsCard} from './lists/feeds.js';
import {only} from './roles.js';
import {section} from './section.js';

/**
 * @param {App} app
 * @param {AbortSignal} closed
 * @returns {View}
 */
export function listsView({name}, closed) {
  const verdict = h('div', {id: 'verdict', 'aria-live': 'polite'});
  const check = form(
    'Check',
    async ({ip, user}) => {
      fill(verdict);
      if (!ip.trim() && !user.trim()) {
        throw new Error('Give an address, a user id, or both.');
      }
      fill(verdict, explain(await get(route(name, ['access'], {ip: ip.trim(), user: user.trim()}))));
    },
    field('Address', h('input', {name: 'ip', placeholder: '192.0.2.7'})),
    field('User id', h('input', {name: 'user'})),
  );
  const edited = () => fill(verdict);
  const cards = [
    list(name, 'blacklist', 'Blacklist', edited, closed),
    feedsCard(name, 'blacklist', edited, closed),
    list(name, 'whitelist', 'Whitelist', edited, closed),
    feedsCard(name, 'whitelist', edited, closed),
  ];
  const caption = 'A user’s rule comes before an address’s, and the whitelist before the blacklist';
  return {
    content: [
      section({id: 'check', title: 'Check access', caption}, check, verdict),
      ...cards.map(({element}) => element),
    ],
    update: () => cards.forEach(({show}) => show()),
  };
}

/** @param {{allowed: boolean, rule: Rule | null}} verdict */
function explain({allowed, rule}) {
  const cause = rule
    ? `${rule.ip ?? `User ${rule.user}`} is on the ${rule.list}${rule.feed ? `, in the feed ${rule.feed}` : ''}`
    : 'No rule matches';
  return h(
    'p',
    {class: allowed ? 'notice good' : 'notice bad'},
    h('strong', {}, allowed ? 'Allowed.' : 'Blocked.'),
    ` ${cause}${rule?.reason ? ` (${rule.reason})` : ''}.`,
  );
}

/**
 * @param {string} app
 * @param {string} name
 * @param {string} title
 * @param {() => void} edited
 * @param {AbortSignal} closed
 */
function list(app, name, title, edited, closed) {
  const card = new Card(name, title, closed);
  /** The cursors of the pages up to the one that is shown. */
  const cursors = [''];

  function changed() {
    edited();
    card.reload();
  }

  /** @param {Rule} rule */
  function row({ip, user, reason, expiresAt}) {
    const question = {title: `Remove ${ip ?? user}?`, text: `It leaves the ${name}.`, action: 'Remove', fields: []};
    const remove = () => prompt(question, () => send('DELETE', route(app, [name], {ip, user})).then(changed));
    return [
      h('code', {}, ip ?? user),
      ip ? 'Address' : 'User',
      reason,
      expiresAt ? moment(expiresAt) : 'Never',
      only(
        'moderate',
        h('div', {class: 'actions'}, button('Remove', remove, {class: 'small', 'aria-label': `Remove ${ip ?? user}`})),
      ),
    ];
  }

  function show() {
    const url = route(app, [name], {cursor: cursors.at(-1)});
    card.load(url, async (replaced) => {
      /** @type {{rules: Rule[], next: string | null}} */
      const {rules, next} = await get(url, replaced);
      if (rules.length === 0 && cursors.length > 1) {
        turn(() => cursors.pop());
      }
      return {
        body: [
          rules.length > 0
            ? table(
                `Rules of the ${name}`,
                ['Rule', 'Kind', 'Reason', 'Expires', h('span', {class: 'unseen'}, 'Action')],
                rules.map(row),
              )
            : h('p', {class: 'quiet'}, 'No rules.'),
          h(
            'div',
            {class: 'tools'},
            cursors.length > 1 && button('← Previous', () => turn(() => cursors.pop())),
            next && button('Next →', () => turn(() => cursors.push(next))),
          ),
        ],
      };
    });
  }

  /** @param {() => unknown} step */
  function turn(step) {
    step();
    show();
  }

  card.element.classList.add('records');
  card.element.querySelector('.heading')?.after(only('moderate', addForm(app, name, changed)));
  return {element: card.element, show};
}
