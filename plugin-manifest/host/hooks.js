// The hooks and services that remedies need. A service can be looked for once DSH has started. DSH has no list of its
// hooks, so one counts as missing when a turn has gone past its moment without it.
import { booted, isSubagent, keepsModel } from './dsh.js';
import { guarded, sayFault } from './report.js';

/** @import { Child } from './child.js' */
/** @import { Agent, Context, LogEvent, Session } from './dsh.js' */
/** @import { Hook } from './messages.js' */

const EVENTS = {
  stream: 'llm/stream',
  request: 'agent/request',
  'pre-step': 'agent/pre-step',
  'turn-stopping': 'agent/turn-stopping',
  'pre-execute': 'tools/pre-execute',
  execute: 'tools/execute',
};

export class Hooks {
  #ctx;
  #child;
  /** @type {Partial<Record<Hook, boolean>>} What has once been seen stays present. */
  #present = {};

  /**
   * @param {Context} ctx
   * @param {Pick<Child, 'send'>} child
   */
  constructor(ctx, child) {
    this.#ctx = ctx;
    this.#child = child;
    /** @type {WeakMap<Session, {hasAnswered: boolean}>} The turns that were seen from their start. */
    const turns = new WeakMap();
    /** @type {(session: Session, event: LogEvent) => void} */
    const observe = (session, { type, data, surfaceOp }) => {
      if (type === 'turn/start' && !isSubagent(session)) turns.set(session, { hasAnswered: false });
      const turn = typeof surfaceOp !== 'object' && turns.get(session);
      if (!turn) return;
      if (type === 'assistant/message' && !turn.hasAnswered) {
        turn.hasAnswered = true;
        const agent = ctx.agents.get(session.id);
        this.#learn({ ...this.#services(agent), stream: false, request: keepsModel(agent), 'pre-step': false });
      } else if (type === 'tool/result' && !(data.message.isError ?? data.message.content[0]?.isError)) {
        this.#learn({ 'pre-execute': false, execute: false });
      } else if (type === 'turn/end' && data.reason.kind === 'completed' && turn.hasAnswered) {
        this.#learn({ 'turn-stopping': false });
      }
    };
    ctx.on('session/event', guarded(observe));
    for (const hook of /** @type {const} */ (['turn-stopping', 'pre-execute', 'execute'])) {
      this.on(hook, (_payload, next) => next?.(), { prepend: true });
    }
    booted(ctx).then(() => this.#learn(this.#services())).catch(sayFault);
  }

  /**
   * @param {keyof typeof EVENTS} hook
   * @param {(payload: any, next: () => any) => unknown} listener
   * @param {{prepend: boolean}} [options]
   */
  on(hook, listener, options) {
    this.#ctx.on(EVENTS[hook], (payload, next) => {
      if (!this.#present[hook]) this.#learn({ [hook]: true });
      return listener(payload, next);
    }, options);
  }

  /** @param {Hook} hook */
  lacks(hook) {
    return this.#present[hook] === false;
  }

  repeat() {
    this.#child.send({ type: 'hooks', present: this.#present });
  }

  /** @param {Partial<Record<Hook, unknown>>} found */
  #learn(found) {
    const isNews = (/** @type {[string, unknown]} */ [hook, it]) => ![true, Boolean(it)].includes(Reflect.get(this.#present, hook));
    const news = Object.entries(found).filter(isNews);
    for (const [hook, it] of news) Reflect.set(this.#present, hook, Boolean(it));
    if (news.length > 0) this.repeat();
  }

  /** @param {Agent} [agent] Without one, what an agent's preset may hold is not known. */
  #services(agent) {
    const ctx = this.#ctx;
    const compaction = (agent || !ctx.get('agentPresets')) && { compaction: this.#compaction(agent) };
    return { ...compaction, commands: ctx.get('commands'), shell: ctx.get('shell')?.resolve, 'sandbox-policy': ctx.get('sandboxPolicy')?.resolve, goals: ctx.get('goals')?.resume };
  }

  /**
   * Within an open turn, as DSH does for an overflow that it recognises.
   * @param {Agent} agent
   * @param {AbortSignal} signal
   * @returns {Promise<boolean>} Whether the history was summarised. DSH logs why not.
   */
  async compact(agent, signal) {
    try {
      return Boolean(await this.#compaction(agent).compactIfNeeded(agent, 'context-overflow', signal));
    } catch {
      return false;
    }
  }

  /**
   * The web profile keeps the service inside each agent's preset.
   * @param {Agent | undefined} agent
   */
  #compaction(agent) {
    const service = this.#ctx.get('compaction') ?? this.#ctx.get('agentPresets')?.serviceFor?.(agent, 'compaction');
    return service?.compactIfNeeded ? service : undefined;
  }
}
