const LOCALE = 'en-US';

export const whole = new Intl.NumberFormat(LOCALE, {maximumFractionDigits: 0}).format;
export const compact = new Intl.NumberFormat(LOCALE, {notation: 'compact', maximumFractionDigits: 2}).format;
export const percent = new Intl.NumberFormat(LOCALE, {style: 'percent', minimumFractionDigits: 1}).format;

export const shortDay = dates({month: 'short', day: 'numeric'});
export const fullDay = dates({month: 'short', day: 'numeric', year: 'numeric'});
export const shortMonth = dates({month: 'short', year: 'numeric'});
export const fullMonth = dates({month: 'long', year: 'numeric'});

const spans = new Intl.DateTimeFormat(LOCALE, {dateStyle: 'medium', timeZone: 'UTC'});
const moments = new Intl.DateTimeFormat(LOCALE, {dateStyle: 'medium', timeStyle: 'short'});
export const timeOfDay = new Intl.DateTimeFormat(LOCALE, {timeStyle: 'medium'}).format;

/** @param {{from: string, to: string}} days */
export function span({from, to}) {
  return spans.formatRange(new Date(from), new Date(to));
}

/**
 * In the browser's zone.
 *
 * @param {string} instant
 */
export function moment(instant) {
  return moments.format(new Date(instant));
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${whole(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} count */
export function bytes(count) {
  const units = ['bytes', 'KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, count)) / 10));
  return `${(count / 1024 ** power).toFixed(power ? 1 : 0)} ${units[power]}`;
}

/**
 * @param {Intl.DateTimeFormatOptions} options
 * @returns {(day: string) => string}
 */
function dates(options) {
  const format = new Intl.DateTimeFormat(LOCALE, {...options, timeZone: 'UTC'});
  return (day) => format.format(new Date(day));
}
