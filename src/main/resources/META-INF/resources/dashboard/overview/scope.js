/** @import {App} from '../apps.js' */
import {dayCount, earlier, isDay, later, plusDays} from '../days.js';
import {parameter, parameters} from '../location.js';

const USUAL_DAYS = 90;
const MAU_DAYS = 30;
const MOST_DAYS_IN_WEEKS = 190;

/**
 * @typedef {object} Scope what the overview is about
 * @property {string} app
 * @property {{event: string, tag: string[], trait: string[], audience: string, exclude: string}} activity
 * @property {string} from
 * @property {string} to
 * @property {string} period
 */

/**
 * What the URL asks for. It leaves open: the app's latest days with data, in periods that suit their number. It
 * never reaches past today.
 *
 * @param {App} app
 * @returns {Scope}
 */
export function scopeOf(app) {
  const to = isDay(parameter('to')) ? earlier(parameter('to'), app.today) : lastDay(app);
  const length = /^[1-9]\d{0,4}$/.test(parameter('days')) ? Number(parameter('days')) : USUAL_DAYS;
  const usual = later(plusDays(to, 1 - length), firstDay(app));
  const from = isDay(parameter('from')) ? parameter('from') : usual > to ? to : usual;
  const days = dayCount(from, to);
  return {
    app: app.name,
    activity: {
      event: parameter('event'),
      tag: parameters('tag'),
      trait: parameters('trait'),
      audience: parameter('audience'),
      exclude: parameter('exclude'),
    },
    from,
    to,
    period: parameter('period') || (days <= 31 ? 'day' : days <= MOST_DAYS_IN_WEEKS ? 'week' : 'month'),
  };
}

/**
 * The 30 days up to a range's end, for an average over days. A day that is under way, or before the app's first, would
 * pull that down, so such days are left out unless there are no others.
 *
 * @param {App} app
 * @param {{from?: string, to: string}} range
 */
export function monthOfWholeDays(app, {from = '', to}) {
  const first = app.firstDay && app.firstDay <= to ? later(from, app.firstDay) : from;
  const last = to === app.today && first < to ? plusDays(to, -1) : to;
  return {from: later(first, plusDays(last, 1 - MAU_DAYS)), to: last};
}

/** @param {App} app */
export function lastDay(app) {
  return earlier(app.lastDay ?? app.today, app.today);
}

/**
 * The first day that has data, and whose MAU `keepDays` has left whole.
 *
 * @param {App} app
 */
export function firstDay(app) {
  const first = earlier(app.firstDay ?? plusDays(app.today, 1 - MAU_DAYS), app.today);
  const {keepDays} = app;
  if (!keepDays || dayCount(first, app.today) < keepDays) {
    return first;
  }
  // Lifecycle also needs the whole of the period before.
  return plusDays(app.today, (keepDays > MOST_DAYS_IN_WEEKS ? 2 * (MAU_DAYS + 1) : MAU_DAYS) - keepDays);
}
