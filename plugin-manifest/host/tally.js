// What an agent has done and used since the human message: its latest tool calls, and tokens.
import { createHash } from 'node:crypto';

import { ends, head } from './clip.js';
import { editsOf, exitOf } from './results.js';

/** @import { Attempt } from './closing.js' */
/** @import { FileChange, JobSoFar, ToolCall, ToolStep } from './messages.js' */
/** @typedef {Partial<Record<'inputTokens' | 'cacheReadTokens' | 'cacheWriteTokens' | 'outputTokens', number>>} Usage */

/** Of the steps that are kept for a new child, as JSON. */
const KEPT_LENGTH = 200_000;
const CALLS_PER_STEP = 32;
const FILES = 200;
const ARGUMENTS = 8;
const LENGTH = { name: 100, argument: 1000, line: 240 };
/** At each end of a result. */
const LINES = 8;
const CHARACTERS_PER_TOKEN = 3;

/** @type {(text: string, length: number) => string} */
const clipped = (text, length) => (text.length <= length ? text : `${ends(text, length)} #${hashOf(text)}`);

/** @param {string} text */
const hashOf = (text) => createHash('sha1').update(text, 'utf16le').digest('hex').slice(0, 12);

/**
 * @param {string} json A model's arguments, which may be anything.
 * @returns {Record<string, unknown>}
 */
export function parsed(json) {
  try {
    return Object(JSON.parse(json));
  } catch {
    return { json };
  }
}

/** @type {(entry: [string, unknown]) => [string, string]} */
const asText = ([name, value]) => [head(name, LENGTH.name), clipped(typeof value === 'string' ? value : JSON.stringify(value), LENGTH.argument)];

/**
 * Cut by lines, so that one line that changes its length changes no other. The child cannot find a timing in a hash, so
 * what is hashed goes without its numbers.
 * @param {string} text
 */
function excerptOf(text) {
  const [lines, hashed] = [text.split('\n'), (/** @type {string} */ part) => `#${hashOf(part.replace(/[\d.]+/g, ''))}`];
  if (lines.length > 2 * LINES) lines.splice(LINES, 0, hashed(lines.splice(LINES, lines.length - 2 * LINES).join('\n')));
  return lines.map((line) => (line.length <= LENGTH.line ? line : hashed(line))).join('\n');
}

/** @param {unknown[]} counts */
const sum = (...counts) => counts.reduce((/** @type {number} */ total, count) => total + Math.max(Math.round(Number(count)) || 0, 0), 0);

export class Tally {
  /** @type {string[]} The open ones of a list that was written in this job. */
  todos = [];
  /** @type {Set<string>} The routes that have answered. */
  answered = new Set();

  /** @type {Map<number, {path: string, added: number, deleted: number}[]>} */
  #changes = new Map();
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
   * @param {object | null} [listener] Is told of each step once. Without one all are given, and for null none.
   * @returns {JobSoFar}
   */
  soFar(listener) {
    const untold = listener === null ? [] : this.#kept.filter(({ toldTo }) => !listener || toldTo !== listener);
    for (const kept of untold) kept.toldTo = listener ?? kept.toldTo;
    const tokens = Math.min(this.#tokens, Number.MAX_SAFE_INTEGER);
    return { startedAt: this.startedAt, tokens, steps: untold.map(({ step }) => step), todos: this.todos, changes: this.#changedFiles(), answered: [...this.answered] };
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
   * @param {{content?: {text?: string}[], isError?: boolean, meta?: any}} outcome
   * @param {{seq: number, time: number}} event
   * @returns {number | null} The exit status of a command.
   */
  addResult(id, { content = [], isError, meta }, { seq, time }) {
    const asked = this.#awaitingResult.get(id);
    if (!asked) return null;
    const [{ tool }, args, text] = [asked, parsed(asked.json), content.map((block) => block.text ?? JSON.stringify(block)).join('\n')];
    /** @type {ToolCall} */
    const call = {
      tool,
      arguments: Object.fromEntries(Object.entries(args).slice(0, ARGUMENTS).map(asText)),
      result: excerptOf(text),
      ok: !isError,
      exit: isError ? null : exitOf(tool, text),
      edits: isError ? [] : editsOf(tool, args, meta).slice(0, FILES),
      millis: Math.min(sum(time - asked.time), 2 ** 31),
    };
    this.#step = { seq, calls: [...this.#step.calls.slice(1 - CALLS_PER_STEP), call] };
    return call.exit;
  }

  /**
   * @param {number} turn
   * @param {{path: string, added: number, deleted: number}[]} files All that has changed in that turn so far.
   */
  setChanges(turn, files) {
    this.#changes.set(turn, files.slice(0, FILES));
  }

  #changedFiles() {
    /** @type {Map<string, FileChange>} */
    const files = new Map();
    for (const { path, added, deleted } of [...this.#changes.values()].flat()) {
      const before = files.get(path);
      files.set(path, { path, added: sum(before?.added, added), removed: sum(before?.removed, deleted) });
    }
    return [...files.values()].slice(0, FILES);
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
