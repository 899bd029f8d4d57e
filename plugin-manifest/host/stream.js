// One call to the model, passed on to DSH chunk by chunk. The child hears of it in batches, and may have it cut.
import { guarded } from './report.js';

/** @typedef {{text: string, reasoning: string, arguments: string, silentSeconds: number}} Batch */

const TICK_MS = 250;
const BATCH_LENGTH = 1024;
/** Arguments that are shorter hold no loop. */
const LONG_ARGUMENTS = 1024;
const LONGEST_BATCH = 64 * BATCH_LENGTH;
/** @type {IteratorResult<unknown>} */
const DONE = { done: true, value: undefined };

export class WatchedStream {
  #tell;
  #silenceLimit;
  #cut = new AbortController();
  #text = '';
  #reasoning = '';
  #arguments = '';
  #argumentsLength = 0;
  #beforeEnd;
  /** Counted in ticks rather than time, so that a machine which slept does not look like a silent model. */
  #silentTicks = 0;
  #wasToldSilent = false;
  #isOver = false;
  #wasCut = false;
  /** @type {NodeJS.Immediate | undefined} */
  #flushing;

  /**
   * @param {(batch: Batch) => void} tell
   * @param {() => number} silenceLimit In seconds. A shorter silence is not worth a line, and at 0 none is.
   * @param {() => Promise<void>} [beforeEnd] Awaited before long tool calls are let run, while the stream can still be cut.
   */
  constructor(tell, silenceLimit, beforeEnd = async () => {}) {
    this.#beforeEnd = beforeEnd;
    this.#tell = tell;
    this.#silenceLimit = silenceLimit;
  }

  get isOver() {
    return this.#isOver;
  }

  get wasCut() {
    return this.#wasCut;
  }

  /**
   * Closes the socket. DSH logs a failed attempt, whose text it never sends to a model.
   * @param {string} message
   */
  cut(message) {
    this.#wasCut = true;
    this.#cut.abort(message);
  }

  /**
   * @param {(signal: AbortSignal) => AsyncIterable<any>} call
   * @param {AbortSignal | undefined} stop The turn's own signal.
   * @returns {AsyncIterable<unknown>}
   */
  run(call, stop) {
    const { signal } = this.#cut;
    return { [Symbol.asyncIterator]: () => this.#pass(call(stop ? AbortSignal.any([stop, signal]) : signal)[Symbol.asyncIterator]()) };
  }

  /**
   * A generator would be shorter, and would add several promises to each chunk.
   * @param {AsyncIterator<any>} chunks
   * @returns {AsyncIterator<unknown>}
   */
  #pass(chunks) {
    const timer = setInterval(guarded(() => this.#tick()), TICK_MS).unref();
    let isClosed = false;
    const close = async () => {
      [this.#isOver, isClosed] = [true, true];
      clearInterval(timer);
      if (this.#flushing) this.#flush();
      await chunks.return?.();
      return DONE;
    };
    const failAsCut = async () => {
      await close().catch(() => {});
      return { value: { type: 'finish', reason: { kind: 'error', failure: { code: 'TIMEOUT', message: this.#cut.signal.reason } } } };
    };
    /** @type {(result: IteratorResult<any>) => IteratorResult<unknown> | Promise<IteratorResult<unknown>>} */
    const passOn = (result) => {
      if (this.#wasCut) return failAsCut();
      if (result.done) return close();
      if (result.value.type === 'finish' && this.#argumentsLength >= LONG_ARGUMENTS) {
        this.#argumentsLength = 0;
        this.#flush();
        return this.#beforeEnd().then(() => passOn(result));
      }
      this.#take(result.value);
      return result;
    };
    /** @param {unknown} error */
    const fail = (error) => (this.#wasCut ? failAsCut() : close().then(() => Promise.reject(error)));
    return { next: () => (isClosed ? Promise.resolve(DONE) : chunks.next().then(passOn, fail)), return: close };
  }

  /** @param {{type: string, text: string, argumentsDelta?: string}} chunk */
  #take({ type, text, argumentsDelta = '' }) {
    // Some relays keep a dead stream open with blanks.
    if (text?.trim() !== '') this.#silentTicks = -1;
    if (type === 'text-delta') this.#text += text;
    else if (type === 'reasoning-delta') this.#reasoning += text;
    else if (type === 'tool-call-delta') [this.#arguments, this.#argumentsLength] = [this.#arguments + argumentsDelta, this.#argumentsLength + argumentsDelta.length];
    else if (type === 'finish') this.#isOver = true;
    const length = this.#text.length + this.#reasoning.length + this.#arguments.length;
    if (length >= LONGEST_BATCH) this.#flush();
    // No order can come in before the event loop turns, so what DSH has already received makes one batch.
    else if (length >= BATCH_LENGTH) this.#flushing ??= setImmediate(guarded(() => this.#flush()));
  }

  #tick() {
    const [seconds, limit] = [(++this.#silentTicks * TICK_MS) / 1000, this.#silenceLimit()];
    const hasNews = seconds === 0 && (this.#text || this.#reasoning || this.#arguments || this.#wasToldSilent);
    if (hasNews || (limit > 0 && seconds >= limit && Number.isInteger(seconds))) this.#flush();
  }

  #flush() {
    clearImmediate(this.#flushing);
    const silentSeconds = Math.floor((Math.max(this.#silentTicks, 0) * TICK_MS) / 1000);
    this.#tell({ text: this.#text, reasoning: this.#reasoning, arguments: this.#arguments, silentSeconds });
    [this.#text, this.#reasoning, this.#arguments, this.#wasToldSilent, this.#flushing] = ['', '', '', silentSeconds > 0, undefined];
  }
}
