// Keeps one child running: starts it again when it dies, and ends it when it hangs.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';

import { REINSTALL, environment, locate } from './binary.js';
import { decode, encode, lineReader } from './protocol.js';
import { describe, guarded, say } from './report.js';

/** @import { ChildProcess } from 'node:child_process' */
/** @import { FromChild, ToChild } from './messages.js' */

const FIRST_RESTART_MS = 250;
/** Also how long a child must have lived for the back-off to begin anew. */
const LONGEST_RESTART_MS = 30_000;
const PING_MS = 1000;
/** Counted in ticks rather than time, so that a busy or sleeping machine does not look like a hung child. */
const MISSED_PINGS = 15;
/** DSH gives its plugins five seconds to shut down. */
const STOP_MS = 3000;
/** With this much unread, the child is told nothing more of streams. */
const BEHIND_BYTES = 1 << 20;

/**
 * @typedef {object} Owner
 * @property {() => void} started
 * @property {(message: Exclude<FromChild, {type: 'ready' | 'pong'}>) => unknown} received
 * @property {(wasReady: boolean) => void} exited
 * @property {() => boolean} isAwaited Whether the child still owes an answer.
 */

export class Child {
  /** Why there is no child, for the panel's address to show. */
  trouble = 'it is starting';

  #owner;
  #events = new EventEmitter().setMaxListeners(0);
  /** @type {ChildProcess | undefined} */
  #process;
  /** @type {number | undefined} */
  #port;
  /** @type {NodeJS.Timeout | undefined} */
  #restart;
  /** @type {NodeJS.Timeout | undefined} */
  #watchdog;
  #restartMs = FIRST_RESTART_MS;
  #missedPings = 0;
  #awaited = 0;
  #wasHeard = false;
  #wasReady = false;
  #isStopped = false;

  /** @param {Owner} owner */
  constructor(owner) {
    this.#owner = owner;
  }

  get isRunning() {
    return this.#process !== undefined;
  }

  /** It runs, or it has just died and another will take its place. */
  get isExpected() {
    return this.isRunning || this.#wasReady;
  }

  get keepsUp() {
    return (this.#process?.stdin?.writableLength ?? Infinity) < BEHIND_BYTES;
  }

  start() {
    const startedAt = Date.now();
    this.#wasReady = false;
    /** @type {ChildProcess} */
    let child;
    try {
      child = spawn(locate(), ['serve'], { stdio: ['pipe', 'pipe', 'inherit'], env: environment(), windowsHide: true });
    } catch (error) {
      this.#startAgain(`it cannot start: ${describe(error)}. ${REINSTALL}`, startedAt);
      return this.#owner.exited(false);
    }
    this.#process = child;
    /** @param {string} trouble */
    const ended = (trouble) => {
      if (this.#process !== child) return;
      child.stdin?.destroy();
      child.stdout?.destroy();
      this.#forget();
      this.#startAgain(trouble, startedAt);
      this.#owner.exited(this.#wasReady);
    };
    child.on('error', guarded((error) => ended(`it cannot start: ${describe(error)}. ${REINSTALL}`)));
    child.on(
      'exit',
      guarded((code, signal) => {
        // These are the loader's and the shell's ways to say that a file is no program for this system.
        const advice = code === 126 || code === 127 ? `. ${REINSTALL}` : '';
        ended(`its process ended with ${signal ?? `status ${code}`}${advice}`);
      }),
    );
    // A broken pipe is followed by `exit`, which says more.
    for (const pipe of [child.stdin, child.stdout]) pipe?.on('error', () => {});
    child.stdout?.on('data', lineReader(guarded((line) => this.#take(line))));
    guarded(() => this.#owner.started())();
  }

  /** @param {ToChild} message Dropped while there is no child. */
  send(message) {
    if (!this.#process?.stdin?.writable) return;
    this.#process.stdin.write(encode(message));
    if (message.type !== 'ping') this.watch();
  }

  /**
   * Messages that are sent like this in a row share one write.
   * @param {ToChild} message
   */
  sendSoon(message) {
    const stdin = this.#process?.stdin;
    if (stdin?.writableCorked === 0) {
      stdin.cork();
      process.nextTick(() => stdin.uncork());
    }
    this.send(message);
  }

  /** Checks that the child answers, until it has and nothing more is awaited. An idle guard sets no timer. */
  watch() {
    this.#wasHeard = false;
    if (this.#process && !this.#watchdog) this.#watchdog = setInterval(guarded(() => this.#tick()), PING_MS).unref();
  }

  /**
   * Keeps checking the child until `answer` has come, so that a hung one is replaced.
   * @template T
   * @param {Promise<T>} answer
   */
  whileAwaited(answer) {
    this.#awaited += 1;
    this.watch();
    return answer.finally(() => (this.#awaited -= 1));
  }

  /**
   * @param {number} patienceMs
   * @returns {Promise<number | undefined>} The panel's port, if a child listens by then.
   */
  async port(patienceMs) {
    if (!this.#port) await once(this.#events, 'ready', { signal: AbortSignal.timeout(patienceMs) }).catch(() => {});
    return this.#port;
  }

  /** Resolves once the child is gone, so that the next one never runs beside it. */
  async stop() {
    this.#isStopped = true;
    clearTimeout(this.#restart);
    const child = this.#process;
    if (!child) return;
    const gone = once(this.#events, 'gone');
    const kill = setTimeout(() => child.kill('SIGKILL'), STOP_MS);
    child.stdin?.end(encode({ type: 'stopping' }));
    await gone;
    clearTimeout(kill);
  }

  /** @param {string | undefined} line */
  #take(line) {
    if (this.#isStopped || line?.trim() === '') return;
    const message = line === undefined ? undefined : decode(line);
    if (!message) return say(`skipped a line from the child that is ${line === undefined ? 'too long' : 'malformed'}`);
    if (message.type === 'pong') {
      [this.#wasHeard, this.#missedPings] = [true, 0];
    } else if (message.type === 'ready') {
      [this.#port, this.#wasReady] = [message.port, true];
      this.#events.emit('ready');
    } else {
      return this.#owner.received(message);
    }
  }

  #tick() {
    if (this.#wasHeard && this.#awaited === 0 && !this.#owner.isAwaited()) return this.#stopWatching();
    if (this.#missedPings++ < MISSED_PINGS) return this.send({ type: 'ping' });
    say('the child does not answer, and is being replaced');
    this.#process?.kill('SIGKILL');
  }

  #stopWatching() {
    clearInterval(this.#watchdog);
    [this.#watchdog, this.#missedPings] = [undefined, 0];
  }

  #forget() {
    [this.#process, this.#port] = [undefined, undefined];
    this.#stopWatching();
    this.#events.emit('gone');
  }

  /**
   * @param {string} trouble
   * @param {number} startedAt
   */
  #startAgain(trouble, startedAt) {
    if (this.#isStopped) return;
    const ranWell = Date.now() - startedAt >= LONGEST_RESTART_MS;
    if (ranWell) this.#restartMs = FIRST_RESTART_MS;
    if (ranWell || trouble !== this.trouble) say(`the guard is not running, and will be started again: ${trouble}`);
    this.trouble = trouble;
    this.#restart = setTimeout(guarded(() => this.start()), this.#restartMs).unref();
    this.#restartMs = Math.min(2 * this.#restartMs, LONGEST_RESTART_MS);
  }
}
