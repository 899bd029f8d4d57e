// Shows the child each call of a gated job before it runs, and denies it if the child says so or cannot answer.
import { head } from './clip.js';
import { folderOf } from './dsh.js';
import { sayFault } from './report.js';

/** @import { Child } from './child.js' */
/** @import { Agent, Context, Session } from './dsh.js' */
/** @import { GateOrder, GatedCall } from './messages.js' */
/** @import { Sessions } from './sessions.js' */

/** DSH's tools that can act outside the workspace's history. */
const GATED_TOOLS = /^(bash|pwsh|terminal_send|apply_patch|mcp__.*)$/;
const PATIENCE_MS = 5000;
/** More than the child parses, so that it holds what is clipped, and less than fits in a line. */
const ARGUMENT_LENGTH = 300_000;
const UNCHECKED =
  '[断流守卫 Stall Guard] This call did not run, because the guard could not check it just now. That is no refusal: try it again in a moment.';

export class Gate {
  #ctx;
  #child;
  #sessions;
  /** @type {Map<string, GateOrder>} */
  #orders = new Map();
  /** @type {Map<number, {call: GatedCall, answer: (denial: string | null) => void}>} */
  #waiting = new Map();
  #lastId = 0;

  /**
   * @param {Context} ctx
   * @param {Child} child
   * @param {Sessions} sessions
   */
  constructor(ctx, child, sessions) {
    this.#ctx = ctx;
    this.#child = child;
    this.#sessions = sessions;
    /** @type {(exec: {name: string, arguments: object, agent?: Agent}, next: () => unknown) => Promise<unknown>} */
    const inspect = async ({ name, arguments: args, agent }, next) => {
      const reason = agent && GATED_TOOLS.test(name) && (await this.#ask(agent.session, name, args).catch((error) => (sayFault(error), UNCHECKED)));
      return reason ? { kind: 'deny', reason } : next();
    };
    ctx.on('tools/pre-execute', inspect, { prepend: true });
  }

  /**
   * @param {string} session
   * @param {GateOrder} order
   */
  set(session, order) {
    this.#orders.set(session, order);
  }

  /** @param {{id: number, denial: string | null}} answer */
  admit({ id, denial }) {
    this.#waiting.get(id)?.answer(denial);
  }

  /** Asks a new child about the calls that wait. */
  repeat() {
    for (const { call } of this.#waiting.values()) this.#child.send({ type: 'at_gate', ...call });
  }

  /**
   * @param {Session} session
   * @param {string} tool
   * @param {object} args
   * @returns {Promise<string | null>} Why the call is denied.
   */
  async #ask(session, tool, args) {
    const root = this.#sessions.rootOf(session);
    const [{ requestSeq, resumed }, order] = [this.#sessions.digest(root), this.#orders.get(root.id)];
    // Until the child has spoken, as after a reload, a resume in the log is reason enough to ask it.
    if (!(order?.requestSeq === requestSeq ? order.isOn : resumed)) return null;
    const clipped = Object.entries(args).map(([name, value]) => [name, typeof value === 'string' ? head(value, ARGUMENT_LENGTH) : value]);
    const [id, standing, cwd] = [++this.#lastId, this.#sessions.standing(root, false), folderOf(this.#ctx, session)];
    const call = { id, standing, tool, arguments: Object.fromEntries(clipped), cwd, allowed: order?.allowed ?? [] };
    const timer = setTimeout(() => this.admit({ id, denial: UNCHECKED }), PATIENCE_MS);
    /** @type {Promise<string | null>} */
    const denial = new Promise((answer) => this.#waiting.set(id, { call, answer }));
    this.#child.send({ type: 'at_gate', ...call });
    return denial.finally(() => (clearTimeout(timer), this.#waiting.delete(id)));
  }
}
