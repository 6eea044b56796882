/** @import {Column} from './figure-table.js' */

/**
 * @typedef {object} Sum an amount, or one for each currency, since those are never added up
 * @property {number | null} [amount]
 * @property {string | null} [currency]
 * @property {Record<string, number>} [byCurrency]
 */

const NO_CURRENCY = '(none)';
const cents = new Intl.NumberFormat('en-US', {minimumFractionDigits: 2, maximumFractionDigits: 2}).format;
const fractions = new Intl.NumberFormat('en-US', {maximumSignificantDigits: 2}).format;

/**
 * @param {number} amount
 * @param {string | null} [currency]
 */
export function money(amount, currency) {
  const figure = amount !== 0 && Math.abs(amount) < 0.005 ? fractions(amount) : cents(amount);
  return currency && currency !== NO_CURRENCY ? `${figure} ${currency}` : figure;
}

/**
 * @param {Sum[]} sums
 * @returns {string[]} none if there are no amounts
 */
export function currenciesOf(sums) {
  return [...new Set(sums.flatMap((sum) => Object.keys(parts(sum))))].sort();
}

/**
 * @param {Sum} sum
 * @param {string} currency
 */
export function amountIn(sum, currency) {
  return parts(sum)[currency] ?? 0;
}

/**
 * @param {string} title
 * @param {string} currency
 * @param {string[]} all
 */
export function titleIn(title, currency, all) {
  if (currency === NO_CURRENCY) {
    return all.length > 1 ? `${title} with no currency` : title;
  }
  return `${title} in ${currency}`;
}

/**
 * @param {string[]} currencies
 * @returns {Column<Sum>[]}
 */
export function revenueColumns(currencies) {
  return currencies.map((currency) => ({
    title: titleIn('Revenue', currency, currencies),
    value: (sum) => amountIn(sum, currency),
    show: (amount) => money(amount),
  }));
}

/**
 * @param {Sum} sum
 * @returns {Record<string, number>}
 */
function parts({amount, currency, byCurrency}) {
  return byCurrency ?? (amount || currency ? {[currency ?? NO_CURRENCY]: amount ?? 0} : {});
}
