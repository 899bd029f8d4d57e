// `/guard` in the chat. The child reads what was typed, and words the answer.
import { head } from './clip.js';
import { isSubagent } from './dsh.js';
import { guarded } from './report.js';

/** @import { Child } from './child.js' */
/** @import { Agent, Context } from './dsh.js' */
/** @import { FromChild } from './messages.js' */
/** @import { Sessions } from './sessions.js' */

/** @typedef {Extract<FromChild, {type: 'commanded'}>} Commanded */

const TYPED_LENGTH = 2000;
const NOT_RUNNING = '断流守卫没有在运行。 Stall Guard is not running.';

export class Command {
  /** @type {Map<number, (answer: Pick<Commanded, 'ok' | 'text'>) => void>} */
  #awaited = new Map();
  #lastId = 0;

  /**
   * @param {Context} ctx
   * @param {Child} child
   * @param {Sessions} sessions
   */
  constructor(ctx, child, sessions) {
    /** @param {{agent: Agent, rawInput: string}} typed */
    const handler = async ({ agent, rawInput }) => {
      if (!child.isRunning) return { kind: 'error', text: NOT_RUNNING };
      const id = ++this.#lastId;
      const answer = new Promise((resolve) => this.#awaited.set(id, resolve));
      const { chosenRoute, route } = sessions.digest(agent.session);
      const standing = { ...sessions.standing(agent.session, false), route: chosenRoute ?? route };
      child.send({ type: 'command', id, standing, typed: head(rawInput.trim(), TYPED_LENGTH) });
      const { ok, text } = await child.whileAwaited(answer);
      return { kind: ok ? 'success' : 'error', text };
    };
    this.run = handler;
    const command = {
      name: 'guard',
      description: '断流守卫：查看任务状态，或设置本会话的模式 · Stall Guard: the job, or a mode for this session',
      input: { hint: 'overnight | until <command> | allow <prefix> | auto | suggest | off | reset' },
      handler,
    };
    const loadedAt = Date.now();
    ctx.on('session/created', guarded((session) => {
      const { parentSession: from, createdAt } = session.header;
      if (from && !isSubagent(session) && createdAt >= loadedAt) child.send({ type: 'branched', session: session.id, from });
    }));
    ctx.inject(['commands'], guarded((scope) => scope.effect(() => scope.get('commands').register(command))));
  }

  /** @param {Pick<Commanded, 'id' | 'ok' | 'text'>} answer */
  answer(answer) {
    this.#awaited.get(answer.id)?.(answer);
    this.#awaited.delete(answer.id);
  }

  /** The child is gone. */
  failAll() {
    for (const id of this.#awaited.keys()) this.answer({ id, ok: false, text: NOT_RUNNING });
  }
}
