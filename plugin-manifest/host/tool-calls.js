// Watches the tool calls of an open turn for what they wait on: the user's answer or approval, or nothing at all. The
// child may have one cancelled. The guard never answers or decides anything in the user's place.
import { head } from './clip.js';
import { guarded, guardedLink } from './report.js';

/** @import { Child } from './child.js' */
/** @import { Agent, Context, Session } from './dsh.js' */
/** @import { Pending } from './messages.js' */
/** @import { Sessions } from './sessions.js' */

/**
 * @typedef {object} Wait
 * @property {Agent} agent
 * @property {string} label
 * @property {Pending} [prompt] Without one, it is a tool at work.
 * @property {boolean} isShell
 * @property {number} startedAt
 * @property {number} silentTicks Counted in ticks rather than time, so that a machine which slept spends none.
 * @property {boolean} isTold
 * @property {AbortController} cancel
 */

const TICK_MS = 1000;
const LENGTH = { label: 200, text: 2000, option: 300 };
const OPTIONS = 20;

export class ToolCalls {
  #child;
  #sessions;
  #idleLimit;
  /** @type {Map<number, Wait>} */
  #waits = new Map();
  /** @type {Map<string, any>} The arguments of each call under way, which an approval does not name. */
  #arguments = new Map();
  /** @type {Map<string, string>} What to tell the agent of a call whose approval was withdrawn. */
  #withdrawn = new Map();
  /** @type {NodeJS.Timeout | undefined} */
  #timer;
  #lastId = 0;

  /**
   * @param {Context} ctx
   * @param {Child} child
   * @param {Sessions} sessions
   * @param {(session: Session) => number | undefined} idleLimit In seconds. Nothing for a turn that is not watched.
   */
  constructor(ctx, child, sessions, idleLimit) {
    this.#child = child;
    this.#sessions = sessions;
    this.#idleLimit = idleLimit;
    const first = { prepend: true };
    ctx.on('tools/pre-execute', (exec, next) => (this.#arguments.set(exec.callId, exec.arguments), next()), first);
    ctx.on('tools/execute', guardedLink((exec, next) => this.#execute(exec, next)), first);
    ctx.on('approval/request', guardedLink((request, next) => this.#approve(request, next)), first);
    ctx.on('tools/post-execute', (exec, _result, next) => {
      const text = this.#withdrawn.get(exec.callId);
      return text ? { kind: 'block', feedback: [{ type: 'text', text }] } : next();
    }, first);
    ctx.on('tools/result', guarded(({ callId }) => [this.#arguments, this.#withdrawn].forEach((map) => map.delete(callId))));
  }

  /**
   * @param {number} id
   * @param {string} text
   * @returns {boolean} Whether the call still waited.
   */
  cancel(id, text) {
    this.#waits.get(id)?.cancel.abort(text);
    return this.#waits.has(id);
  }

  /** A new child has heard of none. */
  repeat() {
    for (const wait of this.#waits.values()) wait.isTold = false;
  }

  /**
   * @param {{name: string, arguments: any, agent?: Agent, signal: AbortSignal}} exec
   * @param {() => Promise<unknown>} next
   */
  #execute(exec, next) {
    const label = head(`${exec.name} ${exec.arguments?.command ?? ''}`.trim(), LENGTH.label);
    const wait = { label, prompt: promptOf(exec.name, exec.arguments), isShell: ['bash', 'pwsh'].includes(exec.name) };
    return this.#watch(exec, wait, next, (text) => ({ isError: true, error: { message: text }, content: [{ type: 'text', text }] }));
  }

  /**
   * @param {{toolName: string, callId: string, reason?: string, agent?: Agent, signal: AbortSignal}} request
   * @param {() => Promise<unknown>} next
   */
  #approve(request, next) {
    const args = this.#arguments.get(request.callId);
    const command = head(String(args?.command ?? `${request.toolName} ${args?.file_path ?? ''}`), LENGTH.text);
    /** @type {Pending} */
    const prompt = { kind: 'approval', command, reason: head(request.reason ?? '', LENGTH.option) };
    // Not `rejected`, which DSH would report as the user's refusal.
    return this.#watch(request, { label: '', prompt, isShell: false }, next, (text) => (this.#withdrawn.set(request.callId, text), 'cancelled'));
  }

  /**
   * @param {{agent?: Agent, signal: AbortSignal}} call
   * @param {Pick<Wait, 'label' | 'prompt' | 'isShell'>} what
   * @param {() => Promise<unknown>} next
   * @param {(text: string) => unknown} ifCancelled
   */
  async #watch(call, what, next, ifCancelled) {
    const { agent, signal } = call;
    if (!agent || this.#idleLimit(agent.session) === undefined) return next();
    const [id, cancel] = [++this.#lastId, new AbortController()];
    const wait = { ...what, agent, cancel, startedAt: Date.now(), silentTicks: 0, isTold: false };
    call.signal = signal ? AbortSignal.any([signal, cancel.signal]) : cancel.signal;
    this.#waits.set(id, wait);
    this.#timer ??= setInterval(guarded(() => this.#tick()), TICK_MS).unref();
    try {
      // A tool that ignores its signal would keep the turn waiting.
      const cancelled = new Promise((resolve) => cancel.signal.addEventListener('abort', resolve));
      const result = await Promise.race([cancelled, next()]);
      return cancel.signal.aborted ? ifCancelled(cancel.signal.reason) : result;
    } finally {
      call.signal = signal;
      this.#waits.delete(id);
      if (wait.isTold && !cancel.signal.aborted) this.#tellOfLife(wait);
    }
  }

  #tick() {
    if (this.#waits.size === 0) this.#timer = void clearInterval(this.#timer);
    /** @type {Set<Agent>} A tool whose turn waits for the user is not silent. */
    const asking = new Set();
    for (const [call, wait] of this.#waits) {
      if (!wait.prompt || asking.has(wait.agent)) continue;
      asking.add(wait.agent);
      if (!wait.isTold) this.#child.send({ type: 'prompting', standing: this.#sessions.standing(wait.agent.session), call, prompt: wait.prompt });
      wait.isTold = true;
    }
    for (const [call, wait] of this.#waits) {
      if (wait.prompt) continue;
      const { agent, label, isShell, startedAt } = wait;
      const isAlive = asking.has(agent) || this.#sessions.work.showsLife(agent, 2 * TICK_MS, isShell ? startedAt : undefined);
      wait.silentTicks = isAlive ? 0 : wait.silentTicks + 1;
      const seconds = this.#idleLimit(agent.session) ?? 0;
      const isIdle = seconds > 0 && wait.silentTicks > seconds;
      if (isIdle && !wait.isTold) this.#child.send({ type: 'tool_idle', standing: this.#sessions.standing(agent.session), call, label, seconds });
      if (!isIdle && wait.isTold) this.#tellOfLife(wait);
      wait.isTold = isIdle;
    }
  }

  /** @param {Wait} wait */
  #tellOfLife({ agent }) {
    this.#child.send({ type: 'stepping', standing: this.#sessions.standing(agent.session) });
  }
}

/**
 * @param {string} tool
 * @param {any} args A model's, which may be anything.
 * @returns {Pending | undefined}
 */
function promptOf(tool, args) {
  if (tool === 'exit_plan_mode') return { kind: 'plan-review' };
  if (tool !== 'ask_user_question') return undefined;
  const questions = [args?.questions].flat().map(Object);
  const options = questions.flatMap(({ options }) => options ?? []).slice(0, OPTIONS);
  const text = head(questions.map(({ question }) => question).join('\n'), LENGTH.text);
  return { kind: 'question', text, options: options.map((option) => head(String(option?.label ?? option), LENGTH.option)) };
}
