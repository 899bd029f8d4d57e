// Tells the child of each turn's start and end, and keeps an ending until the child has settled it.
import { isHeadless, isSubagent } from './dsh.js';
import { describe, guarded, say } from './report.js';
import { resume } from './resume.js';

/** @import { Child } from './child.js' */
/** @import { Agent, Context, LogEvent, Session } from './dsh.js' */
/** @import { Ending, Outcome, Resume } from './protocol.js' */
/** @import { Sessions } from './sessions.js' */

/** Reached only while no child runs. The oldest ending then makes room. */
const MAX_UNSETTLED = 1000;
/** Work that ends usually wakes its agent a moment later, and then there is nothing to look at. */
const WAKE_ALLOWANCE_MS = 1000;

export class Turns {
  #ctx;
  #child;
  #sessions;
  /** @type {WeakSet<Session>} The turn has ended, and the agent is not idle yet. */
  #unreported = new WeakSet();
  /** @type {Map<string, Ending>} */
  #unsettled = new Map();
  /** @type {Map<string, () => void>} Lets a held headless task go on. */
  #releases = new Map();
  /** @type {Map<string, boolean>} Whether a headless task's route may be watched. */
  #routes = new Map();
  /** @type {Set<string>} Sessions that ended a turn with work for the request still live. */
  #working = new Set();
  /** @type {NodeJS.Timeout | undefined} */
  #workTimer;
  #isDisposed = false;

  /**
   * @param {Context} ctx
   * @param {Child} child
   * @param {Sessions} sessions
   */
  constructor(ctx, child, sessions) {
    this.#ctx = ctx;
    this.#child = child;
    this.#sessions = sessions;
    ctx.on('session/event', guarded((session, event) => isSubagent(session) || this.#observe(session, event)));
    ctx.on('agent/status', guarded(({ agent, status }) => status === 'idle' && this.#becameIdle(agent)));
    sessions.work.onChange(() => {
      if (this.#working.size === 0 || this.#isDisposed) return;
      clearTimeout(this.#workTimer);
      this.#workTimer = setTimeout(guarded(() => this.#reportEndedWork()), WAKE_ALLOWANCE_MS).unref();
    });
  }

  hasUnsettled() {
    return this.#unsettled.size > 0;
  }

  /** Tells a new child what it has missed. */
  repeat() {
    for (const ending of this.#unsettled.values()) this.#child.send({ type: 'turn_end', ending });
    for (const { session, status } of this.#ctx.agents.list()) {
      if (status !== 'running' || isSubagent(session)) continue;
      const { turn, reason } = this.#sessions.digest(session);
      if (!reason) this.#child.send({ type: 'turn_start', session: session.id, turn });
    }
  }

  /**
   * @param {string} session
   * @param {number} turn
   */
  settle(session, turn) {
    if (this.#unsettled.get(session)?.turn !== turn) return;
    this.#unsettled.delete(session);
    this.#releases.get(session)?.();
  }

  /** @param {string} route */
  ignoreRoute(route) {
    this.#routes.set(route, false);
  }

  /** @param {Resume} request */
  async resume(request) {
    const { session, expectTurn: turn } = request;
    /** @type {Outcome} */
    const outcome = await resume(this.#ctx, this.#sessions, request, () => !this.#isDisposed).catch((error) => {
      say(`session ${session} could not be resumed: ${describe(error)}`);
      return 'unknown';
    });
    this.#child.send({ type: 'resumed', session, turn, outcome });
    if (outcome === 'sent' && this.#releases.has(session)) say(`turn ${turn} stalled, and is resumed`);
  }

  /** @param {string} session */
  async inspect(session) {
    if (!this.#ctx.agents.get(session)) {
      const ending = await this.#sessions.coldEnding(session);
      if (this.#isDisposed) return;
      if (!this.#ctx.agents.get(session)) return this.#child.send({ type: 'inspected', session, ending });
    }
    const agent = this.#ctx.agents.get(session);
    if (agent?.status !== 'idle') return;
    const hasEnded = this.#sessions.digest(agent.session).reason;
    this.#child.send({ type: 'inspected', session, ending: hasEnded ? this.#endingOf(agent) : null });
  }

  releaseAll() {
    for (const release of this.#releases.values()) release();
  }

  dispose() {
    this.#isDisposed = true;
    clearTimeout(this.#workTimer);
    this.releaseAll();
  }

  /**
   * @param {Session} session
   * @param {LogEvent} event
   */
  #observe(session, event) {
    if (event.type === 'turn/start') this.#reportIfOvertaken(session);
    const digest = this.#sessions.digest(session);
    digest.add(event);
    switch (event.type) {
      case 'turn/start':
        this.#working.delete(session.id);
        return this.#child.send({ type: 'turn_start', session: session.id, turn: digest.turn });
      case 'turn/end':
        return this.#unreported.add(session);
      case 'session/title':
        return this.#child.send({ type: 'title', session: session.id, title: digest.title });
      case 'request/header':
        return isHeadless(this.#ctx) && this.#askIfWatched(digest.route);
    }
  }

  /**
   * A queued message opens the next turn before the agent is ever idle.
   * @param {Session} session
   */
  #reportIfOvertaken(session) {
    const agent = this.#unreported.delete(session) && this.#ctx.agents.get(session.id);
    if (!agent) return;
    const ending = this.#sessions.ending(agent);
    this.#report({ ...ending, state: { ...ending.state, queued: true } });
  }

  /** @param {Agent} agent */
  #becameIdle(agent) {
    if (!this.#unreported.delete(agent.session)) return;
    const ending = this.#endingOf(agent);
    this.#report(ending);
    const mayBeResumed = this.#child.isRunning && this.#routes.get(ending.route) !== false;
    if (mayBeResumed && agent.status === 'idle' && isHeadless(this.#ctx)) return this.#hold(agent);
  }

  /** @param {Agent} agent */
  #endingOf(agent) {
    const ending = this.#sessions.ending(agent);
    if (ending.work.some((work) => work.forRequest)) this.#working.add(ending.session);
    return ending;
  }

  /** @param {Ending} ending */
  #report(ending) {
    this.#unsettled.set(ending.session, ending);
    const [oldest] = this.#unsettled.keys();
    if (this.#unsettled.size > MAX_UNSETTLED) this.#unsettled.delete(oldest);
    this.#child.send({ type: 'turn_end', ending });
  }

  /**
   * Asked while the turn runs, so that an unwatched task is not held even for a round trip.
   * @param {string} route
   */
  #askIfWatched(route) {
    if (this.#routes.has(route)) return;
    this.#routes.set(route, true);
    this.#child.send({ type: 'route', route });
  }

  /**
   * A headless DSH exits once its agent is idle, unless maintenance begins at that very moment.
   * @param {Agent} agent
   */
  #hold(agent) {
    const { id } = agent.session;
    return agent.runMaintenance(async (signal) => {
      await new Promise((resolve) => {
        this.#releases.set(id, () => resolve(undefined));
        signal.addEventListener('abort', resolve);
      });
      this.#releases.delete(id);
    });
  }

  #reportEndedWork() {
    for (const session of this.#working) {
      const agent = this.#ctx.agents.get(session);
      const ending = agent?.status === 'idle' ? this.#sessions.ending(agent) : undefined;
      if (ending?.work.some((work) => work.forRequest)) continue;
      this.#working.delete(session);
      if (ending) this.#child.send({ type: 'work_end', ending });
    }
  }
}
