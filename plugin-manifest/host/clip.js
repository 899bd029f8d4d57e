// Clipping that never splits a character. Lengths are in UTF-16 units.

/**
 * @param {string} text
 * @param {number} length
 */
export function head(text, length) {
  return text.length <= length ? text : text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '');
}

/**
 * @param {string} text
 * @param {number} length
 */
export function tail(text, length) {
  return text.length <= length ? text : text.slice(-length).replace(/^[\uDC00-\uDFFF]/, '');
}

/**
 * The start and the end.
 * @param {string} text
 * @param {number} length
 */
export function ends(text, length) {
  return text.length <= length ? text : `${head(text, length >> 1)} […] ${tail(text, length >> 1)}`;
}
