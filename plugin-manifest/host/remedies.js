// Shows the child each call of an open turn, and carries out what it orders there. With no child, DSH goes on as it
// would without the guard.
import { Beat } from './beat.js';
import { guardMessage, isEditor, partsOf, routeOf, wakesAgent } from './dsh.js';
import { failureOf } from './models.js';
import { OpenTurn } from './open-turn.js';
import { guardedLink, sayFault } from './report.js';
import { WatchedStream } from './stream.js';
import { ToolCalls } from './tool-calls.js';

/** @import { Child } from './child.js' */
/** @import { Detours } from './detours.js' */
/** @import { Agent, Context, Message, Session } from './dsh.js' */
/** @import { Hooks } from './hooks.js' */
/** @import { Order, TurnWatch } from './messages.js' */
/** @import { Sessions } from './sessions.js' */
/** @import { Batch } from './stream.js' */

/** @typedef {{provider: string, model: string, sessionId?: string, purpose?: string, signal?: AbortSignal}} Request */

/** As many as DSH makes by default. It can be set to go on for ever. */
const HOST_RETRIES = 5;
/** A child that takes longer over an error lets it end the turn, and sees to it afterwards. */
const ANSWER_PATIENCE_MS = 5000;
/** One that takes longer over a step lets it go ahead. */
const STEP_PATIENCE_MS = 1000;

export class Remedies {
  #ctx;
  #child;
  #sessions;
  #detours;
  #hooks;
  /** @type {Map<string, OpenTurn>} */
  #open = new Map();
  /** @type {WeakSet<object>} Requests that are on their second way through DSH's listeners. */
  #own = new WeakSet();
  /** @type {WeakSet<Session>} Their next step begins with a compaction. */
  #toCompact = new WeakSet();
  #toolCalls;
  #beat = new Beat();
  #lastCall = 0;

  /**
   * @param {Context} ctx
   * @param {Child} child
   * @param {{sessions: Sessions, detours: Detours, hooks: Hooks}} parts
   */
  constructor(ctx, child, { sessions, detours, hooks }) {
    this.#ctx = ctx;
    this.#child = child;
    this.#sessions = sessions;
    this.#detours = detours;
    this.#hooks = hooks;
    this.#toolCalls = new ToolCalls(ctx, child, sessions, (session) => {
      const open = this.#open.get(session.id);
      return open && open.watch?.watched !== false ? (open.watch?.idleLimit ?? 0) : undefined;
    });
    // First, so that other listeners wrap a watched stream only on its second way through them. DSH's own request is
    // passed on all the same, since DSH names a session when it sees it. A stream that nobody reads calls no model.
    hooks.on('stream', (request, next) => {
      const unwatched = next();
      return this.#watch(request) ?? unwatched;
    }, { prepend: true });
    hooks.on('pre-step', guardedLink((step, next) => this.#beforeStep(step, next)), { prepend: true });
    ctx.on('agent/request-error', guardedLink((failed, next) => this.#afterFailure(failed, next)), { prepend: true });
  }

  /**
   * @param {string} session
   * @param {TurnWatch} watch
   */
  setWatch(session, watch) {
    const open = this.#open.get(session);
    if (open?.turn === watch.turn) open.setWatch(watch);
  }

  /**
   * @param {string} session
   * @param {Order} order
   */
  order(session, order) {
    const [open, { turn }] = [this.#open.get(session), order];
    const isInTime = order.then === 'cancel' ? this.#toolCalls.cancel(order.call, order.text) : open?.turn === turn && open.accept(order);
    if (!isInTime) this.#child.send({ type: 'missed', session, turn });
  }

  /** @param {Session} session */
  watchOf(session) {
    return this.#open.get(session.id)?.watch;
  }

  /** @param {{session: string, call: number}} read */
  setRead({ session, call }) {
    this.#open.get(session)?.setRead(call);
  }

  /** @param {Session} session */
  compactBeforeNextStep(session) {
    this.#toCompact.add(session);
  }

  /**
   * @param {string} session
   * @returns {TurnWatch | undefined} What the child last said of the turn that has ended.
   */
  close(session) {
    const open = this.#open.get(session);
    this.#open.delete(session);
    if (open?.beforeStep) this.#child.send({ type: 'missed', session, turn: open.turn });
    return open?.watch;
  }

  /** Tells a new child of the calls that are under way. */
  repeat() {
    this.#toolCalls.repeat();
    for (const [id, { call, stream }] of this.#open) {
      const session = this.#ctx.agents.get(id)?.session;
      if (session && stream && !stream.isOver) this.#tellOfCall(session, call);
    }
  }

  /** The child is gone, so no order will come. */
  endWaits() {
    for (const open of this.#open.values()) open.giveUp();
  }

  /**
   * @param {Request} request
   * @returns {AsyncIterable<unknown> | undefined} Nothing for a stream that is not watched.
   */
  #watch(request) {
    try {
      const session = request.sessionId && !this.#own.has(request) && this.#ctx.agents.get(request.sessionId)?.session;
      if (!session || isEditor(this.#ctx)) return undefined;
      const { turn, reason } = this.#sessions.digest(session);
      if (reason) return undefined;
      const open = this.#open.get(session.id) ?? new OpenTurn(turn);
      // A purpose marks the calls for a title or a summary.
      if (request.purpose) return request.purpose === 'compaction' && open.watch?.consulted ? this.#summarise(session, open, request) : undefined;
      const isUnwatched = open.watch?.watched === false && open.route === routeOf(request);
      [open.route, open.stream] = [routeOf(request), undefined];
      this.#open.set(session.id, open);
      return isUnwatched ? undefined : this.#call(session, open, request);
    } catch (error) {
      return void sayFault(error);
    }
  }

  /**
   * With no child the stream is wrapped all the same, so that the next one can watch it.
   * @param {Session} session
   * @param {OpenTurn} open
   * @param {Request} request
   */
  #call(session, open, request) {
    const call = (open.call = ++this.#lastCall);
    this.#tellOfCall(session, call);
    /** @param {Batch} batch */
    const tell = (batch) => open.watch?.watched !== false && this.#child.keepsUp && this.#child.sendSoon({ type: 'streamed', session: session.id, call, ...batch });
    const beforeEnd = async () => {
      if (!open.watch?.consulted || !this.#child.keepsUp) return;
      this.#child.send({ type: 'stream_end', session: session.id, call });
      await open.until(() => open.read === call, { patienceMs: STEP_PATIENCE_MS });
    };
    open.stream = new WatchedStream(this.#beat, tell, () => open.watch?.silenceLimit ?? 0, beforeEnd);
    // A request is frozen, so a signal of the guard's own needs a second one.
    return open.stream.run((signal) => {
      const copy = { ...request, signal };
      this.#own.add(copy);
      return this.#ctx.llm.stream(copy);
    }, request.signal);
  }

  /**
   * DSH does not retry a summary, so it gets only the attempt that was not cut, or the last one.
   * @param {Session} session
   * @param {OpenTurn} open
   * @param {Request} request
   */
  async *#summarise(session, open, request) {
    const [{ call, stream }, signal] = [open, request.signal ?? new AbortController().signal];
    try {
      for (let route = {}; ; ) {
        const chunks = await Array.fromAsync(this.#call(session, open, { ...request, ...route }));
        let order = open.stream?.wasCut ? await open.answer(signal) : undefined;
        while (order?.then === 'wait') order = await this.#child.whileAwaited(open.answer(signal));
        open.giveUp();
        if (order?.then !== 'retry') return yield* chunks;
        const detour = order.detour && (await this.#detours.check(order.detour));
        if (detour && detour.route !== routeOf(request)) route = { ...partsOf(detour.route), reasoningEffort: undefined };
        this.#detours.take(session, detour);
      }
    } finally {
      // A summary may come between a call's failure and its retry.
      [open.call, open.stream] = [call, stream];
    }
  }

  /**
   * @param {Session} session
   * @param {number} call
   */
  #tellOfCall(session, call) {
    this.#child.send({ type: 'calling', call, standing: this.#sessions.standing(session) });
  }

  /**
   * DSH's own retries come first. A cut spends none of them.
   * @param {{agent: Agent, failure: unknown, signal: AbortSignal}} failed
   * @param {() => Promise<unknown>} next
   */
  async #afterFailure({ agent, failure, signal }, next) {
    const open = this.#open.get(agent.session.id);
    const isOurs = open && (open.stream?.wasCut || (++open.failures > HOST_RETRIES && open.watch?.consulted));
    const action = isOurs ? undefined : await next();
    if (action || !open || !(open.stream?.wasCut || open.watch?.consulted)) return action;
    try {
      return (await this.#followOrders(agent, open, failure, signal)) ? { kind: 'retry' } : undefined;
    } finally {
      open.giveUp();
    }
  }

  /**
   * @param {Agent} agent
   * @param {OpenTurn} open
   * @param {unknown} failure
   * @param {AbortSignal} signal
   * @returns {Promise<boolean>} Whether the call is to be made again.
   */
  async #followOrders(agent, open, failure, signal) {
    /** @type {(why: unknown, route?: string) => Promise<Order | undefined>} */
    const consult = async (why, route = open.route) => {
      if (signal.aborted || !this.#child.isRunning) return undefined;
      const standing = { ...this.#sessions.standing(agent.session), route };
      open.expectAnswer();
      this.#child.send({ type: 'call_failed', call: open.call, standing, failure: failureOf(why) });
      const patience = setTimeout(() => open.giveUp(), ANSWER_PATIENCE_MS);
      return open.answer(signal).finally(() => clearTimeout(patience));
    };
    let order = await (open.stream?.wasCut ? open.answer(signal) : consult(failure));
    // On older hosts, pausing a goal does not end its turn.
    while (order && !signal.aborted && this.#sessions.digest(agent.session).goalPhase !== 'paused') {
      if (order.then === 'wait') {
        order = await this.#child.whileAwaited(open.answer(signal));
        continue;
      }
      if (order.then !== 'retry') break;
      const detour = order.detour && (await this.#detours.check(order.detour));
      if (order.detour && !detour) order = await consult({ code: 'UNKNOWN_MODEL', message: order.detour.route }, order.detour.route);
      else if (order.compact && !(await this.#compact(agent, signal))) order = await consult(failure);
      else if (!signal.aborted) return this.#detours.takeForRetry(agent, detour);
    }
    return false;
  }

  /**
   * @param {Agent} agent
   * @param {AbortSignal} signal
   * @returns {Promise<boolean>} Whether the history is shorter. DSH may prune it without a summary.
   */
  async #compact(agent, signal) {
    const digest = this.#sessions.digest(agent.session);
    const { rewrites } = digest;
    return (await this.#hooks.compact(agent, signal)) || digest.rewrites > rewrites;
  }

  /**
   * @param {{agent: Agent, messages: Message[], signal: AbortSignal}} step
   * @param {() => Promise<{kind: string, messages: Message[]}>} next
   */
  async #beforeStep({ agent, messages, signal }, next) {
    const { session } = agent;
    if (this.#toCompact.delete(session)) await this.#compact(agent, signal);
    const open = this.#open.get(session.id);
    if (!open) return next();
    const digest = this.#sessions.digest(session);
    digest.tally.endStep();
    open.failures = 0;
    if (open.watch?.watched !== false && this.#child.keepsUp) {
      const standing = this.#sessions.standing(session);
      this.#child.send({ type: 'stepping', standing });
      const isHeard = () => !open.watch?.consulted || open.watch.seq >= standing.seq || !this.#child.isRunning;
      await open.until(isHeard, { signal, patienceMs: STEP_PATIENCE_MS });
    }
    // A message that would wake the agent goes first, and would be lost with a step that is refused.
    const order = messages.some(wakesAgent) ? undefined : open.beforeStep;
    if (order !== open.beforeStep) this.#child.send({ type: 'missed', session: session.id, turn: open.turn });
    open.beforeStep = undefined;
    if (order?.then === 'end-turn') {
      digest.endedByGuard = true;
      return { kind: 'reject' };
    }
    const detour = order?.then === 'note' && order.detour && (await this.#detours.check(order.detour));
    if (detour) this.#detours.take(session, detour);
    const decision = await next();
    if (order?.then !== 'note' || decision.kind === 'reject') return decision;
    return { ...decision, messages: [...decision.messages, guardMessage(session, order.text)] };
  }
}
