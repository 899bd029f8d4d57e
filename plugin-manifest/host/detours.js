// Sends a job's requests to a fallback, and the next job's back to the user's own route. DSH would keep a session on
// whatever route it used last. Where it keeps a step's model, the guard chooses for a turn; elsewhere, for each request.
import { setTimeout as sleep } from 'node:timers/promises';

import { hasNewLog, isFromHuman, isSubagent, keepsModel, partsOf, routeOf } from './dsh.js';
import { guarded, guardedLink } from './report.js';

/** @import { Child } from './child.js' */
/** @import { Agent, Context, Message, Session } from './dsh.js' */
/** @import { Hooks } from './hooks.js' */
/** @import { Models } from './models.js' */
/** @import { Detour } from './messages.js' */
/** @import { Sessions } from './sessions.js' */

/** How long the first request after a start waits to hear which sessions were left on a fallback. */
const START_PATIENCE_MS = 2000;

/** @type {(one: string, other: string) => boolean} */
const isSame = (one, other) => one.toLowerCase() === other.toLowerCase();

export class Detours {
  #ctx;
  #child;
  #sessions;
  #models;
  #hooks;
  /** @type {Map<string, Detour & {since: number}>} A model that is chosen after `since`, a place in the log, wins. */
  #detours = new Map();
  /** @type {WeakMap<Session, number>} The job that a human message, which is not logged yet, has ended. */
  #replaced = new WeakMap();
  /** @type {WeakMap<Session, string>} A subagent has no next job, and no user who picks its model. */
  #subagentRoutes = new WeakMap();
  /** @type {Promise<unknown> | undefined} */
  #starting;
  #started = () => {};
  /** @type {(() => unknown) | undefined} */
  #stopHidingNotices;

  /**
   * @param {Context} ctx
   * @param {Pick<Child, 'isRunning'>} child
   * @param {{sessions: Sessions, models: Models, hooks: Hooks}} parts
   */
  constructor(ctx, child, { sessions, models, hooks }) {
    this.#ctx = ctx;
    this.#child = child;
    this.#sessions = sessions;
    this.#models = models;
    this.#hooks = hooks;
    const heard = new Promise((resolve) => (this.#started = () => resolve(undefined)));
    this.#starting = Promise.race([heard, sleep(START_PATIENCE_MS, undefined, { ref: false })]);
    hooks.on('request', guardedLink(async ({ agent }, next) => (keepsModel(agent) ? next() : this.#reroute(agent.session, await next()))), { prepend: true });
    const noteHuman = guardedLink(({ agent: { session }, messages }, next) => {
      if (messages.some(isFromHuman)) this.#endJob(session);
      return next();
    });
    hooks.on('pre-step', noteHuman, { prepend: true });
    // The last moment before a turn's first step is given its model.
    ctx.on('agent/inbox/claimed', guarded(({ agent, message }) => {
      if (isFromHuman(message)) this.#endJob(agent.session);
      this.#choose(agent);
    }));
    ctx.on('agent/status', guarded(({ agent, status }) => status === 'idle' && this.#choose(agent)));
    ctx.on('agent/created', guarded(({ agent }) => this.#recognise(agent)));
  }

  /** @param {[string, Detour][]} detours What the store holds. This process knows better of those that it has made itself. */
  adopt(detours) {
    for (const [session, detour] of detours) {
      if (this.#detours.has(session)) continue;
      this.#detours.set(session, { ...detour, since: detour.requestSeq });
      this.#recognise(this.#ctx.agents.get(session));
    }
    this.#started();
  }

  /**
   * @param {Detour} detour
   * @returns {Promise<Detour | undefined>} With the route as DSH spells it, if it can be taken.
   */
  async check(detour) {
    const route = this.#hooks.lacks('request') ? undefined : await this.#models.find(detour.route);
    return route ? { ...detour, route } : undefined;
  }

  /**
   * The session's next request follows the detour, or goes where the last one went.
   * @param {Session} session
   * @param {Detour | null | undefined} ordered It has been checked.
   */
  take(session, ordered) {
    const { chosenRoute, requestSeq, route, seq } = this.#sessions.digest(session);
    // DSH would retry on the step's old route, though the user has just chosen another.
    const detour = chosenRoute ? { requestSeq, home: chosenRoute, route: chosenRoute, fallbacks: [route] } : ordered;
    if (!detour) return;
    if (isSubagent(session)) return void this.#subagentRoutes.set(session, detour.route);
    if (keepsModel(this.#ctx.agents.get(session.id))) return void this.#detours.set(session.id, { ...detour, since: seq });
    // With this in its log, the session returns to the user's route when it is next loaded, even without the guard.
    const leavesHome = detour.route !== detour.home && route === detour.home && hasNewLog(session);
    if (leavesHome) session.append('model/selection', this.#selection(session, detour.home));
    this.#detours.set(session.id, { ...detour, since: leavesHome ? this.#sessions.digest(session).seq : seq });
    this.#hideFalseNotices();
  }

  /**
   * @param {Agent} agent
   * @param {Detour | null | undefined} ordered It has been checked.
   * @returns {boolean} Whether the failed call can be made again. If not, its turn is to fail, and the child resumes it.
   */
  takeForRetry(agent, ordered) {
    const digest = this.#sessions.digest(agent.session);
    const route = digest.chosenRoute ?? ordered?.route ?? digest.route;
    this.take(agent.session, ordered);
    if (keepsModel(agent) && !isSubagent(agent.session) && route !== digest.route) digest.switchTo = route;
    return !digest.switchTo;
  }

  /** @param {Session} session */
  #endJob(session) {
    if (!isSubagent(session)) this.#replaced.set(session, this.#sessions.digest(session).requestSeq);
  }

  /**
   * A choice lasts, also without the guard, so the user has their route back whenever the agent is idle.
   * @param {Agent} agent
   */
  #choose({ session, model, status }) {
    const detour = this.#detours.get(session.id);
    if (!detour || !model?.select) return;
    const [digest, current, isOver] = [this.#sessions.digest(session), model.current(), this.#isOver(session, detour)];
    const [route, pick, { selection }] = [isOver || status === 'idle' ? detour.home : detour.route, this.#pick(session), digest];
    if (isOver || pick) this.#detours.delete(session.id);
    if (pick || (current && isSame(routeOf(current), route))) return;
    // The store spells a route as the user did.
    model.select(this.#selection(session, isSame(route, digest.route) ? digest.route : route));
    digest.disownSelection(selection);
  }

  /**
   * Tells a choice of the guard's in a log that was read anew. It chooses a fallback only within a turn.
   * @param {Agent | undefined} agent
   */
  #recognise(agent) {
    const detour = agent && keepsModel(agent) && this.#detours.get(agent.session.id);
    if (!detour) return;
    const digest = this.#sessions.digest(agent.session);
    const { route = '', inTurn = false } = digest.selection ?? {};
    if (route === detour.home || (inTurn && detour.fallbacks.some((known) => isSame(known, route)))) digest.disownSelection();
  }

  /**
   * @param {Session} session
   * @param {{provider: string, model: string, reasoningEffort?: string, maxTokens?: number}} config What DSH would use.
   */
  async #reroute(session, config) {
    if (isSubagent(session)) return this.#rerouteSubagent(session, config);
    if (this.#child.isRunning && this.#sessions.digest(session).route) await this.#starting;
    const [detour, proposed] = [this.#detours.get(session.id), routeOf(config)];
    if (!detour) return config;
    // The oldest hosts log no choice of a model, so there it shows only here.
    const isForeign = ![detour.home, ...detour.fallbacks].some((known) => isSame(known, proposed));
    const route = this.#pick(session) ?? (isForeign ? proposed : this.#isOver(session, detour) ? detour.home : detour.route);
    if (route !== proposed) {
      const { reasoningEffort: _effort, maxTokens: _most, ...rest } = config;
      const known = await this.#models.find(route);
      return known ? { ...rest, ...this.#selection(session, known) } : config;
    }
    if (isForeign || this.#pick(session) || this.#isOver(session, detour)) this.#detours.delete(session.id);
    return config;
  }

  /**
   * @param {Session} session
   * @param {{provider: string, model: string, reasoningEffort?: string, maxTokens?: number}} config
   */
  #rerouteSubagent(session, config) {
    const route = this.#subagentRoutes.get(session) ?? routeOf(config);
    const { reasoningEffort: _effort, maxTokens: _most, ...rest } = config;
    return route === routeOf(config) ? config : { ...rest, ...this.#selection(session, route) };
  }

  /**
   * @param {Session} session
   * @param {Detour} detour
   */
  #isOver(session, { requestSeq }) {
    return this.#sessions.digest(session).requestSeq !== requestSeq || this.#replaced.get(session) === requestSeq;
  }

  /**
   * The model that the user has chosen during a detour. The guard itself only ever chooses the user's route, while on it.
   * @param {Session} session
   */
  #pick(session) {
    const [{ selection }, detour] = [this.#sessions.digest(session), this.#detours.get(session.id)];
    const isUsers = selection && detour && selection.seq > detour.since && (selection.isChange || selection.route !== detour.home);
    return isUsers ? selection.route : undefined;
  }

  /**
   * @param {Session} session
   * @param {string} route
   */
  #selection(session, route) {
    const reasoningEffort = this.#sessions.digest(session).efforts.get(route);
    return { ...partsOf(route), ...(reasoningEffort && { reasoningEffort }) };
  }

  /**
   * Where DSH means to use the user's route, it tells the model at every step that it has been switched back. Each
   * agent's listener for that goes in front of all earlier ones, so this one is added anew.
   */
  #hideFalseNotices() {
    this.#stopHidingNotices?.();
    const hide = guardedLink(async ({ agent: { session } }, next) => {
      const [decision, detour] = [await next(), this.#detours.get(session.id)];
      if (!detour || decision.kind === 'reject' || this.#isOver(session, detour) || this.#pick(session)) return decision;
      return { ...decision, messages: decision.messages.filter((/** @type {Message} */ { source }) => source.kind !== 'model-selection') };
    });
    this.#stopHidingNotices = this.#ctx.on('agent/pre-step', hide, { prepend: true });
  }
}
