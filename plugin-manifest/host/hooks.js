// The hooks and services that remedies need. DSH has no list of its hooks, so one counts as missing when a whole step
// has run without it.
import { isSubagent } from './dsh.js';
import { guarded } from './report.js';

/** @import { Child } from './child.js' */
/** @import { Agent, Context, LogEvent, Session } from './dsh.js' */
/** @import { Hook } from './messages.js' */

const EVENTS = { stream: 'llm/stream', request: 'agent/request', 'pre-step': 'agent/pre-step' };

export class Hooks {
  #ctx;
  /** @type {Set<string>} */
  #fired = new Set();
  /** @type {Hook[] | undefined} Unset until a step has run. */
  #lacking;

  /**
   * @param {Context} ctx
   * @param {Pick<Child, 'send'>} child
   */
  constructor(ctx, child) {
    this.#ctx = ctx;
    /** @type {WeakSet<Session>} */
    const seenFromStart = new WeakSet();
    /** @type {(session: Session, event: LogEvent) => void} */
    const observe = (session, { type }) => {
      if (type === 'turn/start' && !isSubagent(session)) seenFromStart.add(session);
      const agent = type === 'assistant/message' && seenFromStart.has(session) && ctx.agents.get(session.id);
      if (!agent || this.#lacking) return;
      const has = { compaction: this.#compaction(agent), commands: ctx.get('commands') };
      const hooks = /** @type {Hook[]} */ ([...Object.keys(EVENTS), ...Object.keys(has)]);
      this.#lacking = hooks.filter((hook) => !this.#fired.has(hook) && !Reflect.get(has, hook));
      child.send({ type: 'lacks', hooks: this.#lacking });
    };
    ctx.on('session/event', guarded(observe));
  }

  /**
   * @param {keyof typeof EVENTS} hook
   * @param {(payload: any, next: () => any) => unknown} listener
   * @param {{prepend: boolean}} [options]
   */
  on(hook, listener, options) {
    this.#ctx.on(EVENTS[hook], (payload, next) => {
      this.#fired.add(hook);
      return listener(payload, next);
    }, options);
  }

  /** @param {Hook} hook */
  lacks(hook) {
    return this.#lacking?.includes(hook) ?? false;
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
   * @param {Agent} agent
   */
  #compaction(agent) {
    const service = this.#ctx.get('compaction') ?? this.#ctx.get('agentPresets')?.serviceFor?.(agent, 'compaction');
    return service?.compactIfNeeded ? service : undefined;
  }
}
