// One call to the model, passed on to DSH chunk by chunk. The child hears of it in batches, and may have it cut.
import { TICK_MS } from './beat.js';

/** @import { Beat } from './beat.js' */
/** @typedef {{text: string, reasoning: string, arguments: string, silentSeconds: number}} Batch */

const BATCH_LENGTH = 1024;
/** Arguments that are shorter hold no loop. */
const LONG_ARGUMENTS = 1024;
const LONGEST_BATCH = 64 * BATCH_LENGTH;
/** @type {IteratorResult<unknown>} */
const DONE = { done: true, value: undefined };

export class WatchedStream {
  #beat;
  #tell;
  #silenceLimit;
  #socket = new AbortController();
  /** @type {string[]} */
  #text = [];
  /** @type {string[]} */
  #reasoning = [];
  /** @type {string[]} */
  #arguments = [];
  /** Of the pieces in those three. */
  #untoldLength = 0;
  #argumentsLength = 0;
  #beforeEnd;
  /** Counted in whole ticks rather than time, so that a machine which slept does not look like a silent model. */
  #silentTicks = -1;
  #hasNews = false;
  #isOver = false;
  /** @type {string | undefined} */
  #whyCut;

  /**
   * @param {Beat} beat
   * @param {(batch: Batch) => void} tell
   * @param {() => number} silenceLimit In seconds. A shorter silence is not worth a line, and at 0 none is.
   * @param {() => Promise<void>} [beforeEnd] Awaited before long tool calls are let run, while the stream can still be cut.
   */
  constructor(beat, tell, silenceLimit, beforeEnd = async () => {}) {
    this.#beat = beat;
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
    this.#beat.join(this);
    let isClosed = false;
    const close = async () => {
      [this.#isOver, isClosed] = [true, true];
      stop?.removeEventListener('abort', abort);
      // It is too late for a cut, so the child has no use for the rest.
      this.#beat.leave(this);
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
      if (this.#argumentsLength >= LONG_ARGUMENTS && result.value.type === 'finish') {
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

  /**
   * Chunks have many shapes, which makes a field slow to read until the type is known.
   * @param {{type: string, text?: string, argumentsDelta?: string}} chunk
   */
  #take(chunk) {
    const { type } = chunk;
    if (type === 'text-delta') return this.#addWords(this.#text, chunk.text ?? '');
    if (type === 'reasoning-delta') return this.#addWords(this.#reasoning, chunk.text ?? '');
    this.#showLife();
    if (type === 'finish') this.#isOver = true;
    if (type !== 'tool-call-delta') return;
    const piece = chunk.argumentsDelta ?? '';
    this.#argumentsLength += piece.length;
    this.#add(this.#arguments, piece);
  }

  /** @type {(pieces: string[], piece: string) => void} */
  #addWords(pieces, piece) {
    // Some relays keep a dead stream open with blanks. One word in each tick shows that it is not.
    if ((this.#silentTicks >= 0 || !this.#hasNews) && piece.trim() !== '') this.#showLife();
    this.#add(pieces, piece);
  }

  /** @type {(pieces: string[], piece: string) => void} */
  #add(pieces, piece) {
    pieces.push(piece);
    this.#untoldLength += piece.length;
    if (this.#untoldLength >= LONGEST_BATCH) this.#flush();
    else if (this.#untoldLength >= BATCH_LENGTH) this.#beat.hurry();
  }

  #showLife() {
    [this.#silentTicks, this.#hasNews] = [-1, true];
  }

  tick() {
    const [seconds, limit] = [(++this.#silentTicks * TICK_MS) / 1000, this.#silenceLimit()];
    if (limit > 0 && seconds >= limit && Number.isInteger(seconds)) this.#flush();
  }

  tellNews() {
    if (this.#hasNews || this.#untoldLength >= BATCH_LENGTH) this.#flush();
  }

  #flush() {
    const silentSeconds = Math.floor((Math.max(this.#silentTicks, 0) * TICK_MS) / 1000);
    const [text, reasoning, args] = [this.#text, this.#reasoning, this.#arguments].map((pieces) => pieces.splice(0).join(''));
    [this.#untoldLength, this.#hasNews] = [0, false];
    this.#tell({ text, reasoning, arguments: args, silentSeconds });
  }
}
