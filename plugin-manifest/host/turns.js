// Tells the child of each turn's start and end, and keeps an ending until the child has settled it.
import { isHeadless, isSubagent } from './dsh.js';
import { guarded, say, sayFault } from './report.js';
import { dropUnrunResumes } from './resume.js';

/** @import { Archive } from './archive.js' */
/** @import { Child } from './child.js' */
/** @import { Agent, Context, LogEvent, Session } from './dsh.js' */
/** @import { Holds } from './holds.js' */
/** @import { Ending, Inquiry, TurnWatch } from './messages.js' */
/** @import { Remedies } from './remedies.js' */
/** @import { Sessions } from './sessions.js' */

/** Reached only while no child runs. The oldest ending then makes room. */
const MAX_UNSETTLED = 1000;
/** An ending that this many children have died over may be what kills them. */
const MAX_CHILDREN = 3;
/** Work that ends usually wakes its agent a moment later, and then there is nothing to look at. */
const WAKE_ALLOWANCE_MS = 1000;

export class Turns {
  #ctx;
  #child;
  #sessions;
  #parts;
  /** @type {WeakMap<Session, TurnWatch | undefined>} The turn has ended, and the agent is not idle yet. */
  #unreported = new WeakMap();
  /** @type {WeakMap<Session, number>} Of each subagent, the last turn that was reported as it stopped. */
  #heldTurn = new WeakMap();
  /** @type {Map<string, {ending: Ending, deaths: number}>} */
  #unsettled = new Map();
  /** @type {Set<string>} Sessions that ended a turn with work for the request still live. */
  #working = new Set();
  /** @type {NodeJS.Timeout | undefined} */
  #workTimer;
  #isDisposed = false;

  /**
   * @param {Context} ctx
   * @param {Child} child
   * @param {{sessions: Sessions, archive: Archive, holds: Holds, remedies: Remedies}} parts
   */
  constructor(ctx, child, parts) {
    this.#ctx = ctx;
    this.#child = child;
    this.#sessions = parts.sessions;
    this.#parts = parts;
    ctx.on('session/event', guarded((session, event) => this.#observe(session, event)));
    ctx.on('agent/turn-stopping', ({ agent, signal }) => this.#holdSubagent(agent, signal).catch(sayFault));
    ctx.on('agent/status', guarded(({ agent, status }) => status === 'idle' && this.#becameIdle(agent)));
    this.#sessions.work.onChange(() => {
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
    for (const { ending } of this.#unsettled.values()) this.#child.send({ type: 'turn_end', ending });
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
    if (this.#unsettled.get(session)?.ending.turn !== turn) return;
    this.#unsettled.delete(session);
    this.#parts.holds.release(session);
  }

  /** @param {boolean} wasReady A child that could not even start is no reason to wait for the next. */
  childDied(wasReady) {
    if (!wasReady) return this.#unsettled.forEach((_, session) => this.#parts.holds.release(session));
    const [oldest] = this.#unsettled.values();
    if (!oldest || ++oldest.deaths < MAX_CHILDREN) return;
    const { session, turn } = oldest.ending;
    say(`turn ${turn} of session ${session} is not passed on again, since the guard has died ${MAX_CHILDREN} times over it`);
    this.#unsettled.delete(session);
    this.#parts.holds.release(session);
  }

  /**
   * @param {string} session
   * @param {Inquiry} inquiry
   */
  async inspect(session, inquiry) {
    /** @param {Ending | null} ending */
    const answer = (ending) => this.#child.send({ type: 'inspected', session, inquiry, ending: this.#parts.archive.has(session) ? null : ending });
    if (!this.#ctx.agents.get(session)) {
      const ending = await this.#sessions.coldEnding(session);
      if (this.#isDisposed) return;
      if (!this.#ctx.agents.get(session)) return answer(ending);
    }
    const agent = this.#ctx.agents.get(session);
    if (agent?.status === 'idle') answer(this.#sessions.digest(agent.session).reason ? this.#endingOf(agent) : null);
  }

  dispose() {
    this.#isDisposed = true;
    clearTimeout(this.#workTimer);
  }

  /**
   * @param {Session} session
   * @param {LogEvent} event
   */
  #observe(session, event) {
    if (isSubagent(session)) return this.#observeSubagent(session, event);
    if (event.type === 'turn/start') this.#reportIfOvertaken(session);
    const digest = this.#sessions.digest(session);
    digest.add(event);
    switch (event.type) {
      case 'turn/start':
        this.#working.delete(session.id);
        return this.#child.send({ type: 'turn_start', session: session.id, turn: digest.turn });
      case 'turn/end':
        return this.#unreported.set(session, this.#parts.remedies.close(session.id));
      case 'workspace/changes':
        // It is stored just after it is logged.
        return queueMicrotask(guarded(() => this.#sessions.noteChanges(session, event)));
      case 'session/title':
        return this.#child.send({ type: 'title', session: session.id, title: digest.title });
    }
  }

  /**
   * @param {Session} session
   * @param {LogEvent} event
   */
  #observeSubagent(session, event) {
    const digest = this.#sessions.digest(session);
    digest.add(event);
    const agent = event.type === 'turn/end' && this.#ctx.agents.get(session.id);
    const watch = agent && this.#parts.remedies.close(session.id);
    if (agent && watch && watch.watched && this.#heldTurn.get(session) !== digest.turn) this.#report(this.#sessions.ending(agent));
  }

  /**
   * A subagent is gone a moment after its turn, so its ending is judged before that, and DSH waits.
   * @param {Agent} agent
   * @param {AbortSignal} signal
   */
  async #holdSubagent(agent, signal) {
    const { session } = agent;
    if (!isSubagent(session) || !this.#child.isExpected || !this.#parts.remedies.watchOf(session)?.consulted) return;
    const digest = this.#sessions.digest(session);
    if (this.#heldTurn.get(session) === digest.turn) return;
    this.#heldTurn.set(session, digest.turn);
    digest.tally.endStep();
    const ending = { ...this.#sessions.ending(agent), reason: digest.stoppingReason };
    // Work of its own could not wake it while it is held.
    if (ending.work?.some((work) => work.forRequest)) return void this.#heldTurn.delete(session);
    this.#report(ending);
    await this.#parts.holds.until(session.id, signal);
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
    const watch = this.#unreported.get(agent.session);
    if (!this.#unreported.delete(agent.session)) return;
    if (this.#sessions.digest(agent.session).reason?.kind !== 'completed') dropUnrunResumes(agent);
    const ending = this.#endingOf(agent);
    this.#report(ending);
    // A short turn can end before the child has said how it is watched.
    const goesOn = isHeadless(this.#ctx) ? watch?.watched !== false : ending.state.goal === 'armed' && watch?.consulted !== false;
    if (this.#child.isExpected && goesOn) return this.#parts.holds.atIdle(agent);
  }

  /** @param {Agent} agent */
  #endingOf(agent) {
    const ending = this.#sessions.ending(agent);
    if (ending.work?.some((work) => work.forRequest)) this.#working.add(ending.session);
    // DSH refuses every step of an archived session, which would read as a denial.
    ending.state.stopped ||= this.#parts.archive.has(ending.session);
    return ending;
  }

  /** @param {Ending} ending */
  #report(ending) {
    this.#unsettled.set(ending.session, { ending, deaths: 0 });
    const [oldest] = this.#unsettled.keys();
    if (this.#unsettled.size > MAX_UNSETTLED) this.#unsettled.delete(oldest);
    this.#child.send({ type: 'turn_end', ending });
  }

  #reportEndedWork() {
    for (const session of this.#working) {
      const agent = this.#ctx.agents.get(session);
      const ending = agent?.status === 'idle' ? this.#sessions.ending(agent) : undefined;
      if (ending?.work?.some((work) => work.forRequest)) continue;
      this.#working.delete(session);
      if (ending) this.#child.send({ type: 'work_end', ending });
    }
  }
}
