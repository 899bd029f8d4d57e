// Reading a session, live or cold: its last turn's ending, with the host's state around it.
import { Digest } from './digest.js';
import { isEditor, isFromGuard, isFromHuman, isGoalRound, isHeadless, isSubagent, keepsModel, wakesAgent } from './dsh.js';
import { guarded } from './report.js';
import { BackgroundWork } from './work.js';

/** @import { Agent, Context, LogEvent, Session } from './dsh.js' */
/** @import { Ending, Goal, Standing } from './messages.js' */

const WORK_ITEMS = 30;

/** After a turn that ends like this, DSH leaves the inbox as it is. */
const HALTING = ['error', 'blocked', 'interrupted'];

export class Sessions {
  #ctx;
  /** @type {WeakMap<Session, Digest>} */
  #digests = new WeakMap();
  /** @type {Promise<unknown>} */
  #logsAreReadable;

  /** Stands for the present child, which is told of each step once. */
  #listener = {};

  /** @param {Context} ctx */
  constructor(ctx) {
    this.#ctx = ctx;
    this.work = new BackgroundWork(ctx);
    this.#logsAreReadable = new Promise((resolve) => {
      ctx.inject(['sessionQuery', 'sessionPersistence'], guarded(() => resolve(undefined)));
    });
  }

  /** A new child has heard of no step. */
  repeat() {
    this.#listener = {};
  }

  /**
   * A session that is first seen mid-turn, as after a reload, is read from its log.
   * @param {Session} session
   */
  digest(session) {
    const digest = this.#digests.get(session) ?? this.#fold(session, session.snapshotEvents?.() ?? session.events ?? []);
    this.#digests.set(session, digest);
    return digest;
  }

  /**
   * @param {Agent} agent
   * @returns {Ending} With all the steps that are kept, since it may be repeated to another child.
   */
  ending(agent) {
    const digest = this.digest(agent.session);
    const logged = endingOf(agent.session, digest);
    const work = this.work.of(agent).map(({ label, startedAt, isCommand = false, silentMs = 0 }) => {
      return { label, forRequest: startedAt >= digest.tally.startedAt, isCommand, silentSeconds: Math.max(Math.ceil(silentMs / 1000), 0) };
    });
    return {
      ...logged,
      parent: this.#parentOf(agent.session),
      work: work.sort((a, b) => Number(b.forRequest) - Number(a.forRequest)).slice(0, WORK_ITEMS),
      state: {
        ...logged.state,
        ...this.inbox(agent),
        keepsModel: keepsModel(agent),
        editor: isEditor(this.#ctx),
        headless: isHeadless(this.#ctx),
        goal: this.#goalOf(agent),
        openPrompt: digest.reason?.kind !== 'interrupted' && this.#hasOpenPrompt(agent, digest),
        token: this.stateToken(agent, digest.route),
      },
    };
  }

  /**
   * Cheap enough for every call to the model.
   * @param {Session} session
   * @param {boolean} [withSteps] For a message whose steps the child does not read, they stay untold.
   * @returns {Standing}
   */
  standing(session, withSteps = true) {
    const digest = this.digest(session);
    const surroundings = surroundingsOf(session, digest);
    surroundings.state.keepsModel = keepsModel(this.#ctx.agents.get(session.id));
    return { ...digest.outline(withSteps ? this.#listener : null), ...surroundings, parent: this.#parentOf(session) };
  }

  /**
   * Whether something waits that DSH will run, or a prompt that it will not.
   * @param {Agent} agent
   */
  inbox({ session, inbox }) {
    const waiting = [...inbox.nextTurn.filter((message) => !isFromGuard(message) && !isGoalRound(message)), ...inbox.nextStep.filter(wakesAgent)];
    const isHalted = HALTING.includes(this.digest(session).reason?.kind ?? '');
    return { queued: !isHalted && waiting.length > 0, stranded: isHalted && waiting.some(isFromHuman) };
  }

  /**
   * Reads the log without waking the session.
   * @param {string} id
   * @returns {Promise<Ending | null>} Null if the session does not exist, or has had no turn.
   */
  async coldEnding(id) {
    await this.#logsAreReadable;
    // A crashed turn may be resumed at once, which needs every provider to be loaded.
    await this.#ctx.get('loader')?.await?.();
    try {
      const { session: header, events } = await this.#ctx.get('sessionQuery').readSession(id);
      const digest = this.#fold({ header }, events);
      return digest.reason ? endingOf({ id, header }, digest) : null;
    } catch (error) {
      if (isNotFound(error)) return null;
      throw error;
    }
  }

  /**
   * Equal at the verdict and at the send only if the resume would run as the stalled turn did.
   * @param {Agent} agent
   * @param {string} [route] By default, that of the next turn.
   */
  stateToken(agent, route) {
    const digest = this.digest(agent.session);
    const work = this.work.of(agent).filter(({ startedAt }) => startedAt >= digest.tally.startedAt);
    const nextRoute = route ?? digest.chosenRoute ?? digest.route;
    return JSON.stringify([nextRoute, digest.planMode, this.#goalOf(agent), work.length]);
  }

  /** @param {string | null} id Without one, of a new session. */
  asksForApproval(id) {
    const session = id && this.#ctx.agents.get(id)?.session;
    return (session ? this.digest(session) : this.#fold({ header: { version: 0, createdAt: 0 } }, [])).asksUser;
  }

  /**
   * The session whose job this one works for: itself, unless it is a subagent's.
   * @param {Session} session
   * @returns {Session}
   */
  rootOf(session) {
    const parent = isSubagent(session) && this.#ctx.agents.get(session.header.parentSession ?? '')?.session;
    return parent ? this.rootOf(parent) : session;
  }

  /**
   * DSH counts a turn's changed files as it stops, and keeps that count outside the log.
   * @param {Session} session
   * @param {LogEvent} event
   */
  noteChanges(session, { seq, data }) {
    const files = this.#ctx.get('workspaceChanges')?.summary(session.id, seq)?.files;
    if (files) this.digest(session).tally.setChanges(data.turn, files);
  }

  /**
   * @param {Pick<Session, 'header'>} session
   * @param {LogEvent[]} events
   */
  #fold(session, events) {
    return Digest.of(events, this.#ctx.get('approval')?.config?.policy, isSubagent(session));
  }

  /** @param {Session} session */
  #parentOf(session) {
    if (!isSubagent(session)) return null;
    const root = this.rootOf(session);
    return { session: root.id, requestSeq: this.digest(root).requestSeq };
  }

  /** @param {Agent} agent */
  #goalOf(agent) {
    const { hasHadGoal, goalPhase } = this.digest(agent.session);
    // Asking DSH takes longer than all the rest of an ending.
    const goal = hasHadGoal && !isSubagent(agent.session) ? this.#ctx.get('goals')?.get(agent) : undefined;
    return goal?.phase === 'active' && goal.activation === 'armed' ? 'armed' : goalIn(goalPhase);
  }

  /**
   * A question stays open in DSH until it is answered, so one from before the latest human message does not count.
   * @param {Agent} agent
   * @param {Digest} digest
   */
  #hasOpenPrompt(agent, digest) {
    if (digest.openApprovals.size > 0) return true;
    if (digest.questions.size === 0) return false;
    /** @type {{callId: string}[]} */
    const open = this.#ctx.get('sessionProjections')?.snapshot(agent.session).values.userQuestions?.active ?? [];
    return open.some(({ callId }) => digest.questions.has(callId));
  }
}

/** @param {any} error */
export const isNotFound = (error) => /not.?found/i.test(`${error?.code} ${error?.name} ${error?.message}`);

/**
 * The ending as the log alone gives it.
 * @param {Pick<Session, 'id' | 'header'>} session
 * @param {Digest} digest
 * @returns {Ending}
 */
function endingOf(session, digest) {
  return { ...digest.outline(), ...digest.summary(), ...surroundingsOf(session, digest), work: [] };
}

/**
 * @param {Pick<Session, 'id' | 'header'>} session
 * @param {Digest} digest
 */
function surroundingsOf(session, { planMode, refused, stopped, resumed, endedByGuard, switchTo, goalPhase }) {
  const live = { editor: false, headless: false, queued: false, stranded: false, openPrompt: false, keepsModel: false, token: '' };
  const state = { goal: goalIn(goalPhase), planMode, refused, stopped, resumed, endedByGuard, switchTo, ...live };
  return { session: session.id, cwd: session.header.cwd ?? '', parent: null, state };
}

/**
 * @param {string | undefined} phase
 * @returns {Goal | null} The log does not say whether a goal is armed.
 */
const goalIn = (phase) => (phase === 'active' ? 'disarmed' : /** @type {Goal[]} */ (['paused', 'blocked', 'complete']).find((it) => it === phase) ?? null);
