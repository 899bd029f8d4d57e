// What an agent has done and used since the human message: its latest tool calls, and tokens.
import { createHash } from 'node:crypto';

import { ends, head } from './clip.js';

/** @import { Attempt } from './closing.js' */
/** @import { JobSoFar, ToolCall, ToolStep } from './messages.js' */
/** @typedef {Partial<Record<'inputTokens' | 'cacheReadTokens' | 'cacheWriteTokens' | 'outputTokens', number>>} Usage */

/** Of the steps that are kept for a new child, as JSON. */
const KEPT_LENGTH = 200_000;
const CALLS_PER_STEP = 32;
const ARGUMENTS = 8;
const LENGTH = { name: 100, argument: 1000, line: 160 };
/** At each end of a result. */
const LINES = 8;
const CHARACTERS_PER_TOKEN = 3;

/** @type {(text: string, length: number) => string} */
const clipped = (text, length) => (text.length <= length ? text : `${ends(text, length)} #${hashOf(text)}`);

/** @param {string} text */
const hashOf = (text) => createHash('sha1').update(text, 'utf16le').digest('hex').slice(0, 12);

/** @param {string} json A model's arguments, which may be anything. */
function argumentsOf(json) {
  let parsed;
  try {
    parsed = Object(JSON.parse(json));
  } catch {
    parsed = { json };
  }
  /** @type {(entry: [string, unknown]) => [string, string]} */
  const asText = ([name, value]) => [head(name, LENGTH.name), clipped(typeof value === 'string' ? value : JSON.stringify(value), LENGTH.argument)];
  return Object.fromEntries(Object.entries(parsed).slice(0, ARGUMENTS).map(asText));
}

/** @param {string} text Cut by lines, so that one line that changes its length changes no other. */
function excerptOf(text) {
  const lines = text.split('\n');
  if (lines.length > 2 * LINES) lines.splice(LINES, 0, `#${hashOf(lines.splice(LINES, lines.length - 2 * LINES).join('\n'))}`);
  return lines.map((line) => clipped(line, LENGTH.line)).join('\n');
}

/** @param {unknown[]} counts */
const sum = (...counts) => counts.reduce((/** @type {number} */ total, count) => total + Math.max(Math.round(Number(count)) || 0, 0), 0);

export class Tally {
  #tokens = 0;
  /** What the latest request that reported its usage sent. */
  #contextTokens = 0;
  /** @type {Map<string, {tool: string, json: string, time: number}>} */
  #awaitingResult = new Map();
  /** @type {ToolStep} */
  #step = { seq: -1, calls: [] };
  /** @type {{step: ToolStep, length: number, toldTo?: object}[]} */
  #kept = [];
  #keptLength = 0;

  /** @param {number} startedAt */
  constructor(startedAt) {
    this.startedAt = startedAt;
  }

  /**
   * @param {object} [listener] Is told of each step once. Without one, all are given.
   * @returns {JobSoFar}
   */
  soFar(listener) {
    const untold = this.#kept.filter(({ toldTo }) => !listener || toldTo !== listener);
    for (const kept of untold) kept.toldTo = listener ?? kept.toldTo;
    return { startedAt: this.startedAt, tokens: Math.min(this.#tokens, Number.MAX_SAFE_INTEGER), steps: untold.map(({ step }) => step) };
  }

  endStep() {
    const step = this.#step;
    if (step.calls.length === 0) return;
    this.#step = { seq: -1, calls: [] };
    this.#awaitingResult.clear();
    const { length } = JSON.stringify(step);
    this.#kept.push({ step, length });
    for (this.#keptLength += length; this.#keptLength > KEPT_LENGTH && this.#kept.length > 1; ) this.#keptLength -= this.#kept.shift()?.length ?? 0;
  }

  /**
   * @param {string} id
   * @param {string} tool
   * @param {string} json
   * @param {number} time
   */
  addCall(id, tool, json, time) {
    this.#awaitingResult.set(id, { tool: head(tool, LENGTH.name), json, time });
  }

  /**
   * @param {string} id
   * @param {{text?: string}[]} content
   * @param {boolean} ok
   * @param {{seq: number, time: number}} event
   */
  addResult(id, content, ok, { seq, time }) {
    const asked = this.#awaitingResult.get(id);
    if (!asked || this.#step.calls.length >= CALLS_PER_STEP) return;
    const result = excerptOf(content.map((block) => block.text ?? JSON.stringify(block)).join('\n'));
    /** @type {ToolCall} */
    const call = { tool: asked.tool, arguments: argumentsOf(asked.json), result, ok, millis: Math.min(sum(time - asked.time), 2 ** 31) };
    this.#step = { seq, calls: [...this.#step.calls, call] };
  }

  /** @param {Usage | undefined} usage */
  addUsage(usage) {
    const context = sum(usage?.inputTokens, usage?.cacheReadTokens, usage?.cacheWriteTokens);
    this.#contextTokens = context || this.#contextTokens;
    this.#tokens += sum(context, usage?.outputTokens);
  }

  /**
   * A stream that was cut reports no usage, and is billed all the same.
   * @param {Attempt} attempt
   */
  addFailedAttempt({ usage, length }) {
    const estimate = { inputTokens: this.#contextTokens, outputTokens: length / CHARACTERS_PER_TOKEN };
    this.addUsage(usage?.outputTokens || length === 0 ? usage : estimate);
  }
}
