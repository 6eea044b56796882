/** @import {App} from './apps.js' */
import {Refusal} from './api.js';
import {askForNewApp, describe, listApps, usualApp} from './apps.js';
import {audiencesView} from './audiences/view.js';
import {button, named, picker} from './controls.js';
import {fill, h} from './dom.js';
import {experimentsView} from './experiments/view.js';
import {bytes, counted, span} from './format.js';
import {funnelsView} from './funnels/view.js';
import {importView} from './import/view.js';
import {askForKey, currentKey} from './key.js';
import {leaderboardView} from './leaderboard.js';
import {listsView} from './lists.js';
import {linkTo, pageOf, parameter} from './location.js';
import {linkToView, rememberView} from './navigation.js';
import {failureNotice} from './notices.js';
import {overview} from './overview/view.js';
import {Page} from './page.js';
import {onRefresh} from './refresh.js';
import {reportsView} from './reports/view.js';
import {only} from './roles.js';
import {settingsView} from './settings/view.js';
import {totalsView} from './totals/view.js';
import {userView} from './user.js';

/** @type {import('./page.js').ViewKind[]} */
const VIEWS = [
  {name: '', title: 'Overview', open: overview, rebuilt: true, report: true},
  {name: 'events', title: 'Events', open: totalsView, rebuilt: true, report: true},
  {name: 'funnels', title: 'Funnels', open: funnelsView, rebuilt: true, report: true},
  {name: 'audiences', title: 'Audiences', open: audiencesView, edits: 'analyst'},
  {name: 'experiments', title: 'Experiments', open: experimentsView, rebuilt: true, report: true},
  {name: 'reports', title: 'Reports', open: reportsView},
  {name: 'leaderboard', title: 'Leaderboard', open: leaderboardView, rebuilt: true},
  {name: 'user', title: 'User', open: userView},
  {name: 'lists', title: 'Lists', open: listsView, edits: 'moderate'},
  {name: 'import', title: 'Import', open: importView, edits: 'admin'},
  {name: 'settings', title: 'Settings', open: settingsView, edits: 'admin'},
];

const RETRY_MILLIS = 5000;

const [links, tools, main, facts] = ['views', 'tools', 'view', 'facts'].map(
  (id) => /** @type {HTMLElement} */ (document.getElementById(id)),
);

const keyButton = button('Key', () => askForKey('Leave it empty to forget the key.'), {id: 'key'});

let page = new AbortController();

async function show() {
  page.abort();
  const {signal} = (page = new AbortController());
  const shown = VIEWS.find(({name}) => name === parameter('view')) ?? VIEWS[0];
  fill(main, h('p', {class: 'waiting'}, 'Loading…'));
  fill(tools, keyButton);
  /** @param {AbortSignal} reading */
  const read = (reading) => readApp(shown, reading);
  try {
    const opened = new Page(shown, await read(signal), read, signal);
    fill(main, opened.elements);
    opened.start();
  } catch (failure) {
    if (!signal.aborted) {
      fill(main, failureNotice(failure), h('p', {}, button('Try again', show)));
      onRefresh('asked', show, signal);
      if (failure instanceof Refusal && failure.passing) {
        setTimeout(() => signal.aborted || show(), RETRY_MILLIS);
      }
    }
  }
}

/**
 * Also fills the header and the footer.
 *
 * @param {import('./page.js').ViewKind} view
 * @param {AbortSignal} signal
 */
async function readApp(view, signal) {
  const apps = await listApps(signal);
  const name = parameter('app') || (await usualApp(apps, signal));
  history.replaceState(null, '', linkTo({app: name}));
  document.title = `${view.title} · ${name} · Rollcall`;
  showHeader(apps, name, view.name);
  carryFilters();

  const app = await describe(apps, name, signal);
  keyButton.textContent = currentKey() ? `Key: ${app.role}` : 'Key';
  fill(facts, summary(app), h('a', {href: 'q/swagger-ui'}, 'API reference'));
  return app;
}

/**
 * @param {App[]} apps
 * @param {string} app
 * @param {string} current the view
 */
function showHeader(apps, app, current) {
  // A refresh must not take the focus from a header that stays the same.
  const shown = JSON.stringify([apps.map(({name}) => name), app, current]);
  if (links.dataset.shown === shown && tools.childElementCount > 1) {
    return;
  }
  links.dataset.shown = shown;
  fill(
    links,
    VIEWS.map(({name, title}) => h('a', {'data-view': name, 'aria-current': name === current && 'page'}, title)),
  );
  const choice = picker('app', named(apps.map(({name}) => name)), app, (chosen) =>
    location.assign(pageOf(chosen, current)),
  );
  choice.ariaLabel = 'App';
  fill(tools, choice, only('admin', button('New app', askForNewApp)), keyButton);
}

function carryFilters() {
  rememberView(parameter('app'), parameter('view'));
  for (const link of links.querySelectorAll('a')) {
    link.href = linkToView(parameter('app'), link.dataset.view ?? '');
  }
}

/** @param {App} app */
function summary({users, firstDay, lastDay, bytes: stored, timeZone}) {
  return h(
    'span',
    {},
    [
      users !== undefined && counted(users, 'known user'),
      firstDay && lastDay && span({from: firstDay, to: lastDay}),
      stored && `${bytes(Object.values(stored).reduce((sum, size) => sum + size, 0))} stored`,
      `days in ${timeZone}`,
    ]
      .filter(Boolean)
      .join(' · '),
  );
}

addEventListener('parameters', carryFilters);
addEventListener('popstate', show);
show();
