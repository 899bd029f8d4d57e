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
 * The start and the end. A word that the gap would split goes too, since half a secret cannot be known and masked.
 * @param {string} text
 * @param {number} length
 */
export function ends(text, length) {
  return text.length <= length ? text : `${wholeHead(text, length >> 1)} […] ${wholeTail(text, length >> 1)}`;
}

/** @type {typeof head} */
export const wholeHead = (text, length) => head(text, length).replace(/(?<![\w+=-])[\w+=-]{8,200}$/, '');

/** @type {typeof tail} */
export const wholeTail = (text, length) => tail(text, length).replace(/^[\w+=-]{8,200}(?![\w+=-])/, '');
