// A headless run: keeping it alive while the guard may still resume it, and its last line and exit status.
import { writeSync } from 'node:fs';

import { isHeadless } from './dsh.js';
import { guarded, lineOf, say } from './report.js';

/** @import { Agent, Context } from './dsh.js' */
/** @import { Exit } from './messages.js' */

const HOLD_TICK_MS = 60_000;

export class Headless {
  #ctx;
  #profile;
  /** @type {Map<string, () => void>} */
  #holds = new Map();
  /** @type {{status: number | null, line: string} | undefined} */
  #exit;

  /**
   * @param {Context} ctx
   * @param {string} profile
   */
  constructor(ctx, profile) {
    this.#ctx = ctx;
    this.#profile = profile;
  }

  /**
   * A headless DSH exits once its agent is idle, unless maintenance begins at that very moment.
   * @param {Agent} agent
   */
  async hold(agent) {
    if (agent.status !== 'idle' || !isHeadless(this.#ctx)) return;
    const { id } = agent.session;
    await agent.runMaintenance(async (signal) => {
      // Between two children, nothing else keeps the process alive.
      const alive = setInterval(() => {}, HOLD_TICK_MS);
      await new Promise((resolve) => {
        this.#holds.set(id, () => resolve(undefined));
        signal.addEventListener('abort', resolve);
      });
      clearInterval(alive);
      this.#holds.delete(id);
    });
  }

  /** @param {string} session */
  release(session) {
    this.#holds.get(session)?.();
  }

  releaseAll() {
    for (const session of this.#holds.keys()) this.release(session);
  }

  /**
   * @param {string} session
   * @param {string} text
   */
  say(session, text) {
    if (this.#isTask(session)) say(text);
  }

  /**
   * @param {string} session
   * @param {Exit} exit
   */
  setExit(session, { status, text, pickUp }) {
    if (!this.#isTask(session)) return;
    const startup = this.#ctx.get('headlessStartup');
    // Older hosts cannot open a session again in a headless run.
    const command = pickUp && 'sessionId' in startup && ['dsh', '--profile', this.#profile, '--session-id', session, pickUp[1]];
    // DSH prints the answer and sets its own status after the plugin is gone.
    if (!this.#exit) process.once('exit', guarded(() => this.#leave()));
    this.#exit = { status, line: lineOf(command ? `${text} ${pickUp[0]}${command.map(quoted).join(' ')}` : text) };
  }

  /** @param {string} session The store also holds those of earlier runs. */
  #isTask(session) {
    return isHeadless(this.#ctx) && Boolean(this.#ctx.agents.get(session));
  }

  #leave() {
    if (!this.#exit) return;
    process.exitCode = this.#exit.status ?? process.exitCode;
    writeSync(process.stderr.fd, `${this.#exit.line}\n`);
  }
}

/** @param {string} word */
const quoted = (word) => (/^[\p{L}\p{N}_.-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);
