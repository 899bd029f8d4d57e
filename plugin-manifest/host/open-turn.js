// One turn that has not ended: its latest call to the model, and the child's orders that wait to be carried out.

/** @import { Order, TurnWatch } from './messages.js' */
/** @import { WatchedStream } from './stream.js' */

export class OpenTurn {
  /** @type {TurnWatch | undefined} Unset until the child has answered the turn's first call. */
  watch;
  call = 0;
  /** Of that call. */
  route = '';
  /** @type {WatchedStream | undefined} */
  stream;
  /** @type {Order | undefined} A note, or the end of the turn. */
  beforeStep;
  /** The calls that have failed in the present step. */
  failures = 0;
  /** The latest call whose whole stream the child has read. */
  read = 0;

  /** @type {Order[] | undefined} Set from the moment that a call has failed, or is cut, until its fate is known. */
  #answers;
  #heard = () => {};

  /** @param {number} turn */
  constructor(turn) {
    this.turn = turn;
  }

  /** @param {TurnWatch} watch */
  setWatch(watch) {
    this.watch = watch;
    this.#heard();
  }

  /** @param {number} call */
  setRead(call) {
    this.read = call;
    this.#heard();
  }

  /**
   * @param {Order} order
   * @returns {boolean} Whether it came in time.
   */
  accept(order) {
    if (order.then === 'note' || order.then === 'end-turn') {
      this.beforeStep = order;
      return true;
    }
    if (order.call !== this.call) return false;
    if (order.cut && this.stream && !this.stream.isOver) {
      this.expectAnswer();
      this.stream.cut(order.cut);
    }
    this.#answers?.push(order);
    this.#heard();
    return this.#answers !== undefined;
  }

  expectAnswer() {
    this.#answers ??= [];
  }

  /**
   * @param {AbortSignal} signal
   * @returns {Promise<Order | undefined>} The next order for the failed call, unless the signal or `giveUp` comes first.
   */
  async answer(signal) {
    await this.until(() => this.#answers?.length !== 0, { signal });
    return this.#answers?.shift();
  }

  /** No more orders are awaited for the failed call. */
  giveUp() {
    this.#answers = undefined;
    this.#heard();
  }

  /**
   * @param {() => boolean} isTrue Asked again whenever the child has spoken, or is gone.
   * @param {{signal?: AbortSignal, patienceMs?: number}} limits
   */
  async until(isTrue, { signal, patienceMs }) {
    let isOver = signal?.aborted;
    const end = () => {
      isOver = true;
      this.#heard();
    };
    const timer = patienceMs && setTimeout(end, patienceMs);
    signal?.addEventListener('abort', end);
    const waits = () => !isOver && !isTrue();
    while (waits()) await new Promise((resolve) => (this.#heard = () => resolve(undefined)));
    signal?.removeEventListener('abort', end);
    clearTimeout(timer);
  }
}
