// The JSON lines between the shim and the child. server/src/protocol.rs is the other side, and explains each message.

/** @import { FromChild, ToChild } from './messages.js' */

export const VERSION = 3;
export const MAX_LINE_BYTES = 4 << 20;

/** In JSON, half a surrogate pair. An escaped backslash is matched too, so that what follows it is not taken for one. */
const ESCAPES = /\\(?:\\|ud[89a-f]..)/g;

/**
 * Half a surrogate pair would make the child refuse the line.
 * @param {ToChild} message
 */
export function encode(message) {
  const json = JSON.stringify(message, message.type === 'init' ? spellInfinity : undefined);
  return `${json.includes('\\ud') ? json.replace(ESCAPES, (escape) => (escape === '\\\\' ? escape : '\uFFFD')) : json}\n`;
}

/**
 * YAML's `.inf` in the settings would reach the child as an unset field.
 * @type {(key: string, value: unknown) => unknown}
 */
const spellInfinity = (_key, value) => (typeof value === 'number' && !Number.isFinite(value) ? String(value) : value);

/**
 * @param {string} line
 * @returns {FromChild | undefined} Nothing for a line that is not of this protocol.
 */
export function decode(line) {
  try {
    const message = JSON.parse(line);
    return typeof message.type === 'string' ? message : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Splits a stream into lines. Unlike `node:readline`, it does not keep an endless line in DSH's memory.
 * @param {(line: string | undefined) => void} take Gets nothing in place of a line that is too long.
 * @returns {(chunk: Buffer) => void}
 */
export function lineReader(take) {
  /** @type {Buffer[]} */
  let parts = [];
  let length = 0;
  /** @param {Buffer} part */
  const add = (part) => {
    length += part.length;
    if (length <= MAX_LINE_BYTES) parts.push(part);
  };
  return (chunk) => {
    let start = 0;
    for (let end; (end = chunk.indexOf('\n', start)) >= 0; start = end + 1) {
      add(chunk.subarray(start, end));
      const line = length <= MAX_LINE_BYTES ? Buffer.concat(parts).toString() : undefined;
      [parts, length] = [[], 0];
      take(line);
    }
    add(chunk.subarray(start));
  };
}
