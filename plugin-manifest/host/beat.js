// When the child hears of the streams under way. A write costs far more than its bytes, so they all share one in each tick.
import { guarded } from './report.js';

/**
 * @typedef {object} Member
 * @property {() => void} tick
 * @property {() => void} tellNews
 */

export const TICK_MS = 250;

export class Beat {
  /** @type {Set<Member>} */
  #members = new Set();
  #hasToldInTick = false;
  /** @type {NodeJS.Timeout | undefined} */
  #timer;
  /** @type {NodeJS.Immediate | undefined} */
  #telling;

  /** @param {Member} member */
  join(member) {
    this.#members.add(member);
    this.#timer ??= setInterval(guarded(() => this.#tick()), TICK_MS).unref();
  }

  /** @param {Member} member */
  leave(member) {
    this.#members.delete(member);
    if (this.#members.size > 0) return;
    clearInterval(this.#timer);
    clearImmediate(this.#telling);
    [this.#timer, this.#telling, this.#hasToldInTick] = [undefined, undefined, false];
  }

  /** Brings this tick's write forward. No order can come in before the event loop turns, so it waits for that. */
  hurry() {
    if (!this.#hasToldInTick) this.#telling ??= setImmediate(guarded(() => this.#tell()));
  }

  #tick() {
    for (const member of this.#members) member.tick();
    if (!this.#hasToldInTick) this.#tell();
    this.#hasToldInTick = false;
  }

  #tell() {
    clearImmediate(this.#telling);
    [this.#telling, this.#hasToldInTick] = [undefined, true];
    for (const member of this.#members) member.tellNews();
  }
}
