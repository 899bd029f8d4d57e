// Runs a session's finish line through DSH's shell, under that session's sandbox policy. Only its status is passed on.
import { folderOf } from './dsh.js';
import { describe, guarded } from './report.js';
import { wake } from './resume.js';

/** @import { Child } from './child.js' */
/** @import { Context } from './dsh.js' */
/** @import { CheckResult } from './messages.js' */
/** @import { Sessions } from './sessions.js' */

/** The longest that a timer can run. Older hosts cannot lift their own limit, and cap this. */
const FOR_EVER_MS = 2 ** 31 - 1;
const KILLED = 137;

export class Checks {
  #ctx;
  #child;
  #sessions;
  /** @type {Map<string, {turn: number, stop: AbortController}>} */
  #running = new Map();

  /**
   * @param {Context} ctx
   * @param {Child} child
   * @param {Sessions} sessions
   */
  constructor(ctx, child, sessions) {
    this.#ctx = ctx;
    this.#child = child;
    this.#sessions = sessions;
    ctx.on('session/event', guarded((session, { type }) => type === 'turn/start' && this.end(session.id)));
  }

  /**
   * @param {string} session
   * @param {{turn: number, command: string, seconds: number}} check
   */
  async run(session, { turn, command, seconds }) {
    this.end(session);
    const stop = new AbortController();
    this.#running.set(session, { turn, stop });
    const limit = AbortSignal.timeout(seconds * 1000 || FOR_EVER_MS);
    /** @type {CheckResult | undefined} */
    const result = await this.#execute(session, turn, command, AbortSignal.any([stop.signal, limit])).catch((error) => ({
      kind: 'cannot-start',
      detail: describe(error).slice(0, 300),
    }));
    if (stop.signal.aborted) return;
    this.#running.delete(session);
    if (result) this.#child.send({ type: 'checked', session, turn, command, result: limit.aborted ? { kind: 'timed-out' } : result });
  }

  /**
   * @param {string} session
   * @param {number} [turn] Only the check of this turn.
   */
  end(session, turn) {
    const running = this.#running.get(session);
    if (!running || (turn ?? running.turn) !== running.turn) return;
    running.stop.abort();
    this.#running.delete(session);
  }

  endAll() {
    for (const session of this.#running.keys()) this.end(session);
  }

  /**
   * @param {string} id
   * @param {number} turn
   * @param {string} command
   * @param {AbortSignal} signal
   * @returns {Promise<CheckResult | undefined>} Nothing if the session has moved on.
   */
  async #execute(id, turn, command, signal) {
    const ctx = this.#ctx;
    if (!ctx.agents.get(id)) await wake(ctx, id);
    const [session, shell, policies] = [ctx.agents.get(id)?.session, ctx.get('shell'), ctx.get('sandboxPolicy')];
    // Without the session's policy, the shell would fall back to one that may allow more.
    if (!session || !shell || !policies) throw new Error('DSH has no shell or sandbox policy for this session');
    if (this.#sessions.digest(session).turn !== turn) return undefined;
    const sandboxPolicy = policies.resolve({ session });
    const spec = shell.resolve({ command, signal, sandboxPolicy, workdir: folderOf(ctx, session), timeoutMs: FOR_EVER_MS, onExpiry: 'none' });
    const { exitCode, timedOut } = await (shell.execute ? (await shell.execute(spec)).result() : shell.run(spec));
    return timedOut ? { kind: 'timed-out' } : { kind: 'exited', status: (exitCode ?? KILLED) | 0 };
  }
}
