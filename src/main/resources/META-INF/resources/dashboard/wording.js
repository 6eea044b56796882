// The service words its messages for a command line. Here they come to name the page's controls instead.
import {SETTINGS} from './settings/fields.js';

/**
 * What to do on the page, for each parameter that a message may tell its reader to pass.
 *
 * @type {Record<string, string>}
 */
const ADVICE = {
  user: 'Choose “User” above the column of user ids',
  anonymous: 'Choose “Visitor” above the column of anonymous ids',
  time: 'Choose “Time” above the column of dates or times',
  event: 'Choose “Event” above the column of event names',
  tag: 'Choose “Tag” above each column to keep',
  trait: 'Choose “Trait” above each column to keep',
  id: 'Choose “Event id” above the column that tells events apart',
  amount: 'Choose “Amount” above the column of amounts',
  currency: 'Choose “Currency” above the right column, or “Ignore” above all',
  decimal: 'Choose under “Decimal mark”',
  dateOrder: 'Choose under “Dates like 03/04”',
  timeZone: 'Choose under “Time zone”',
  charset: 'Choose the file’s encoding under “Charset”',
  sheet: 'Choose under “Sheet”',
  column: 'Choose under “Column”',
  maxBadPercent: 'Mend the file, or leave those rows out',
};

const LABELS = new Map([
  ...SETTINGS.map(({name, label}) => /** @type {const} */ ([name, label])),
  ['minDays', 'Days, at least'],
  ['minTimes', 'Times, at least'],
  ['minAmount', 'Spent, at least'],
  ['lastDays', 'In the last … days'],
  ['withinDays', 'Finish within'],
  ['cohortTag', 'First touch'],
  ['returnEvent', 'Return event'],
  ['eventName', 'Event for all rows'],
]);

/** The service puts a user's own text between single quotes, and that must stay as it is. */
const QUOTED = /(?<!\w)'.*?'(?!\w)/g;
const CLAUSE = new RegExp(String.raw`(?:^|[;.] )(?:${QUOTED.source}|(?![;.] ).)+`, 'gs');
/** Advice on what else to ask the service, for which the page has its pickers. */
const REQUEST = /\b(GET|PUT) |\bperiod=/;
const NAME = new RegExp(String.raw`${QUOTED.source}|\b[a-z]+[A-Z]\w*|\bperiods=(\d+)`, 'g');

/** @param {string} message */
export function inPageWords(message) {
  const [cause = '', ...rest] = message.match(CLAUSE) ?? [];
  return [cause, ...rest.filter((clause) => !REQUEST.test(clause.replace(QUOTED, '')))]
    .join('')
    .replace(NAME, (name, periods) =>
      periods ? `${periods} periods` : LABELS.has(name) ? `“${LABELS.get(name)}”` : name,
    );
}

/**
 * For a message about a file. After its cause, each clause that names a parameter gives way to the page's advice.
 *
 * @param {string} message
 */
export function inFileWords(message) {
  const [cause = '', ...rest] =
    message
      .replace(/\bpass \w+=none/g, 'choose “Ignore” above its column')
      .replace(/name it with user=NAME$/, 'choose “User” above it')
      .match(CLAUSE) ?? [];
  const clauses = rest.map((clause) => {
    const parameter = clause.replace(QUOTED, '').match(/\b(\w+)=/)?.[1] ?? '';
    return Object.hasOwn(ADVICE, parameter) ? `. ${ADVICE[parameter]}` : clause;
  });
  return inPageWords([cause, ...new Set(clauses)].join(''));
}
