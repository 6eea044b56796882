import {h, problem} from '../dom.js';
import {Refusal} from '../api.js';
import {inFileWords} from '../wording.js';

/** @typedef {{parameter: string, choices: string[]}} Ask a parameter that would settle a refusal */

/** @type {Record<string, string>} */
const QUESTIONS = {
  user: 'Which column holds the user? Choose “User” above it.',
  time: 'Which column holds the date or time? Choose “Time” above it.',
  dateOrder: 'Is a date like 03/04 the 3rd of April, or March 4? Choose under “Dates like 03/04”.',
  decimal: 'Is an amount like 1,234 over a thousand, or just over one? Choose under “Decimal mark”.',
  charset: 'Some of this file’s text cannot be read. Choose its encoding under “Charset”.',
  sheet: 'Which sheet holds the log? Choose it under “Sheet”.',
  maxBadPercent: 'Too many rows cannot be read, so nothing was imported. Mend the file, or leave those rows out.',
};

/**
 * @param {unknown} refusal
 * @returns {Ask[]}
 */
export function asksOf(refusal) {
  return (refusal instanceof Refusal && refusal.fields.ask) || [];
}

/** @param {unknown} refusal */
export function lacksUsers(refusal) {
  const {accepted = 0, skipped = 0, rejected = 0} = refusal instanceof Refusal ? refusal.fields : {};
  return skipped > 0 && accepted + rejected === 0;
}

/**
 * The service words its questions for a command line. These point at the page's controls instead.
 *
 * @param {unknown} refusal
 */
export function explain(refusal) {
  const questions = asksOf(refusal).flatMap(({parameter}) => QUESTIONS[parameter] ?? []);
  if (lacksUsers(refusal)) {
    questions.unshift('No row has a user in the chosen column, so there is nothing to import.');
  }
  return questions.length > 0
    ? h('p', {class: 'notice warning', role: 'alert'}, questions.join(' '))
    : problem(
        refusal instanceof Refusal && refusal.status === 400
          ? inFileWords(refusal.fields.detail ?? refusal.message)
          : refusal,
      );
}

/**
 * The option that lets the good rows in, if the bad ones are why a file was refused.
 *
 * @param {unknown} refusal
 */
export function leniency(refusal) {
  const ask = asksOf(refusal).find(({parameter}) => parameter === 'maxBadPercent');
  return ask && {maxBadPercent: ask.choices[0]};
}
