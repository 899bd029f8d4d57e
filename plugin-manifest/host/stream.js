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
  #socket = new AbortController();
  #text = '';
  #reasoning = '';
  #arguments = '';
  /** Of those three, which the child has not been told. */
  #length = 0;
  #argumentsLength = 0;
  #beforeEnd;
  /** Counted in ticks rather than time, so that a machine which slept does not look like a silent model. */
  #silentTicks = 0;
  #hasNews = false;
  /** A write to the child costs as much as several chunks, so a fast stream makes one in each tick. */
  #wasToldInTick = false;
  #isOver = false;
  /** @type {string | undefined} */
  #whyCut;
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
    return this.#whyCut !== undefined;
  }

  /**
   * Closes the socket. DSH logs a failed attempt, whose text it never sends to a model.
   * @param {string} message
   */
  cut(message) {
    this.#whyCut ??= message;
    this.#socket.abort(message);
  }

  /**
   * @param {(signal: AbortSignal) => AsyncIterable<any>} call
   * @param {AbortSignal | undefined} stop The turn's own signal.
   * @returns {AsyncIterable<unknown>}
   */
  run(call, stop) {
    return { [Symbol.asyncIterator]: () => this.#pass(call, stop) };
  }

  /**
   * A generator would be shorter, and would add several promises to each chunk.
   * @param {(signal: AbortSignal) => AsyncIterable<any>} call
   * @param {AbortSignal | undefined} stop
   * @returns {AsyncIterator<unknown>}
   */
  #pass(call, stop) {
    // DSH reads the signal for each chunk, and one from `AbortSignal.any` is slow to read.
    const abort = () => this.#socket.abort(stop?.reason);
    if (stop?.aborted) abort();
    const chunks = call(this.#socket.signal)[Symbol.asyncIterator]();
    stop?.addEventListener('abort', abort);
    const timer = setInterval(guarded(() => this.#tick()), TICK_MS).unref();
    let isClosed = false;
    const close = async () => {
      [this.#isOver, isClosed] = [true, true];
      clearInterval(timer);
      stop?.removeEventListener('abort', abort);
      // It is too late for a cut, so the child has no use for the rest.
      clearImmediate(this.#flushing);
      await chunks.return?.();
      return DONE;
    };
    const failAsCut = async () => {
      await close().catch(() => {});
      return { value: { type: 'finish', reason: { kind: 'error', failure: { code: 'TIMEOUT', message: this.#whyCut } } } };
    };
    /** @type {(result: IteratorResult<any>) => IteratorResult<unknown> | Promise<IteratorResult<unknown>>} */
    const passOn = (result) => {
      if (this.wasCut) return failAsCut();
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
    const fail = (error) => (this.wasCut ? failAsCut() : close().then(() => Promise.reject(error)));
    return { next: () => (isClosed ? Promise.resolve(DONE) : chunks.next().then(passOn, fail)), return: close };
  }

  /** @param {{type: string, text?: string, argumentsDelta?: string}} chunk */
  #take(chunk) {
    const { type } = chunk;
    const piece = chunk.text ?? chunk.argumentsDelta ?? '';
    // Some relays keep a dead stream open with blanks.
    if ((this.#silentTicks >= 0 || !this.#hasNews) && chunk.text?.trim() !== '') [this.#silentTicks, this.#hasNews] = [-1, true];
    if (type === 'text-delta') this.#text += piece;
    else if (type === 'reasoning-delta') this.#reasoning += piece;
    else if (type === 'tool-call-delta') [this.#arguments, this.#argumentsLength] = [this.#arguments + piece, this.#argumentsLength + piece.length];
    else if (type === 'finish') this.#isOver = true;
    this.#length += piece.length;
    if (this.#length >= LONGEST_BATCH) this.#flush();
    // No order can come in before the event loop turns, so what DSH has already received makes one batch.
    else if (this.#length >= BATCH_LENGTH && !this.#wasToldInTick) this.#flushing ??= setImmediate(guarded(() => this.#flush()));
  }

  #tick() {
    const [seconds, limit] = [(++this.#silentTicks * TICK_MS) / 1000, this.#silenceLimit()];
    if ((this.#hasNews && !this.#wasToldInTick) || (limit > 0 && seconds >= limit && Number.isInteger(seconds))) this.#flush();
    this.#wasToldInTick = false;
  }

  #flush() {
    clearImmediate(this.#flushing);
    const silentSeconds = Math.floor((Math.max(this.#silentTicks, 0) * TICK_MS) / 1000);
    this.#tell({ text: this.#text, reasoning: this.#reasoning, arguments: this.#arguments, silentSeconds });
    [this.#text, this.#reasoning, this.#arguments, this.#length] = ['', '', '', 0];
    [this.#hasNews, this.#wasToldInTick, this.#flushing] = [false, true, undefined];
  }
}
