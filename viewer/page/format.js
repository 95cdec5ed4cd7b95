const WHOLE = new Intl.NumberFormat('en');

/** @param {number} value */
export const count = (value) => WHOLE.format(value);

/**
 * Minutes and seconds, as 2:05.3.
 * @param {number} seconds @param {0 | 1} decimals
 */
export function clock(seconds, decimals = 1) {
  const parts = 10 ** decimals;
  const ticks = Math.round(seconds * parts);
  const rest = (ticks % (60 * parts)) / parts;
  return `${Math.floor(ticks / (60 * parts))}:${rest < 10 ? '0' : ''}${rest.toFixed(decimals)}`;
}

/**
 * The least of 1, 2, 5, 10, 20... that is no less than a positive value.
 * @param {number} value
 */
export function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((step) => step * power >= value) || 10);
}

/**
 * The server's errors are clauses.
 * @param {string} clause
 */
export const sentence = (clause) => clause.charAt(0).toUpperCase() + clause.slice(1).replace(/\.?$/, '.');
