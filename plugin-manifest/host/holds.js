// Keeps an agent from going on until the child has settled its ending: a headless run from exiting, a goal from
// starting its next round, and a subagent from reporting to its parent.
import { isFromGuard, isGoalRound } from './dsh.js';
import { guarded } from './report.js';

/** @import { Agent, Context } from './dsh.js' */

const TICK_MS = 60_000;

export class Holds {
  /** @type {Map<string, () => void>} */
  #releases = new Map();

  /** @param {Context} ctx */
  constructor(ctx) {
    // The user goes first, and so does work that has ended.
    const makeWay = guarded(({ agent, message }) => isFromGuard(message) || isGoalRound(message) || this.release(agent.session.id));
    ctx.on('agent/inbox/inserted', makeWay);
  }

  /**
   * DSH goes on once an agent is idle, unless maintenance begins at that very moment.
   * @param {Agent} agent
   */
  async atIdle(agent) {
    if (agent.status === 'idle') await agent.runMaintenance((signal) => this.until(agent.session.id, signal));
  }

  /**
   * @param {string} session
   * @param {AbortSignal} signal
   */
  async until(session, signal) {
    // Between two children, nothing else keeps a headless process alive.
    const alive = setInterval(() => {}, TICK_MS);
    await new Promise((resolve) => {
      this.#releases.set(session, () => resolve(undefined));
      signal.addEventListener('abort', resolve);
    });
    clearInterval(alive);
    this.#releases.delete(session);
  }

  /** @param {string} session */
  has(session) {
    return this.#releases.has(session);
  }

  /** @param {string} session */
  release(session) {
    this.#releases.get(session)?.();
  }

  releaseAll() {
    for (const release of this.#releases.values()) release();
  }
}
