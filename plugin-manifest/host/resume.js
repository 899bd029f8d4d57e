// The one place where the guard opens a turn.
import { booted, guardMessage, isFromGuard, isGoalRound, isHeadless, isSubagent } from './dsh.js';
import { describe, say } from './report.js';
import { isNotFound } from './sessions.js';

/** @import { Archive } from './archive.js' */
/** @import { Detours } from './detours.js' */
/** @import { Agent, Context, Message } from './dsh.js' */
/** @import { SendResult, Resume } from './messages.js' */
/** @import { Holds } from './holds.js' */
/** @import { Remedies } from './remedies.js' */
/** @import { Sessions } from './sessions.js' */

export class Resumes {
  #ctx;
  #parts;
  /** @type {WeakMap<Agent, number>} The turn that was last resumed. A held headless run opens the next one later. */
  #sentFor = new WeakMap();
  #isDisposed = false;

  /**
   * @param {Context} ctx
   * @param {{sessions: Sessions, archive: Archive, detours: Detours, remedies: Remedies, holds: Holds}} parts
   */
  constructor(ctx, parts) {
    this.#ctx = ctx;
    this.#parts = parts;
  }

  dispose() {
    this.#isDisposed = true;
  }

  /**
   * @param {string} session
   * @param {Resume} request
   * @returns {Promise<SendResult>}
   */
  async send(session, request) {
    try {
      const detour = request.detour && (await this.#parts.detours.check(request.detour));
      if (detour === undefined) return 'no-such-route';
      if (this.#parts.archive.has(session)) return 'gone';
      if (!this.#ctx.agents.get(session)) {
        // A headless run ends with its own task, and would cut another session's turn short.
        if (isHeadless(this.#ctx)) return 'state-changed';
        await wake(this.#ctx, session);
      }
      if (this.#isDisposed) return 'state-changed';
      const agent = this.#ctx.agents.get(session);
      return agent ? this.#checkAndSend(agent, { ...request, detour }) : 'gone';
    } catch (error) {
      // Later hosts refuse a message for an agent that they are closing.
      if (['AGENT_CLOSED', 'AGENT_INPUT_CLOSED'].includes(Object(error).code)) return 'state-changed';
      say(`session ${session} could not be resumed: ${describe(error)}`);
      return 'unknown';
    }
  }

  /**
   * Synchronous, so nothing can come between the checks and the send. Of any number of attempts, one passes.
   * @param {Agent} agent
   * @param {Resume} request
   * @returns {SendResult}
   */
  #checkAndSend(agent, { expectTurn, expectState, text, detour, compact, ahead, byGoal }) {
    const { sessions, detours, remedies, holds } = this.#parts;
    if (sessions.digest(agent.session).turn !== expectTurn) return 'moved-on';
    if (expectState && expectState !== sessions.stateToken(agent)) return 'state-changed';
    const { queued, stranded } = sessions.inbox(agent);
    // A subagent is resumed while its turn is held.
    const isStill = isSubagent(agent.session) ? holds.has(agent.session.id) : agent.status === 'idle';
    if (!isStill || queued || this.#sentFor.get(agent) === expectTurn) return 'busy';
    if (stranded && !ahead) return 'stranded';
    if (detour) detours.take(agent.session, detour);
    if (compact) remedies.compactBeforeNextStep(agent.session);
    const message = guardMessage(agent.session, text);
    // Only in a round of its own can the model complete a goal, so the words go along with the next one.
    if (byGoal && this.#armGoal(agent)) agent.inject(message);
    else sendFirst(agent, message);
    this.#sentFor.set(agent, expectTurn);
    return 'sent';
  }

  /**
   * @param {Agent} agent
   * @returns {boolean} Whether the goal's next round will run. One that is gone, or out of rounds, has none.
   */
  #armGoal(agent) {
    const goals = this.#ctx.get('goals');
    const goal = goals?.get(agent);
    if (!goal || goal.phase === 'complete' || goal.roundsStarted >= goal.maxGoalRounds) return false;
    if (goal.phase !== 'active' || goal.activation !== 'armed') goals.resume(agent, { id: goal.id, revision: goal.revision });
    return true;
  }

  /** @param {string} session */
  pauseGoal(session) {
    const [agent, goals] = [this.#ctx.agents.get(session), this.#ctx.get('goals')];
    const goal = agent && goals?.get(agent);
    if (!agent || goal?.phase !== 'active') return;
    goals.pause(agent, { id: goal.id, revision: goal.revision });
    // DSH would open a turn for a round that it has queued, only to refuse it.
    for (const { id } of agent.inbox.nextTurn.filter(isGoalRound)) agent.inbox.remove(id);
  }
}

/**
 * Opens the next turn with `message`, ahead of what an error has left in the inbox.
 * @param {Agent} agent
 * @param {Message} message
 */
function sendFirst(agent, message) {
  const { inbox } = agent;
  dropUnrunResumes(agent);
  const last = inbox.nextTurn.at(-1);
  if (!last) return agent.followup(message);
  // Only a message at the end of the queue wakes the agent, so the last one is queued again.
  inbox.prepend('next-turn', message);
  inbox.remove(last.id);
  agent.followup(last);
}

/**
 * A host that was killed may have kept a resume without running it. Later hosts also put back one that a Stop came before.
 * @param {Agent} agent
 */
export function dropUnrunResumes({ inbox }) {
  for (const { id } of inbox.nextTurn.filter(isFromGuard)) inbox.remove(id);
}

/**
 * Loads a cold session, if it exists.
 * @param {Context} ctx
 * @param {string} id
 */
export async function wake(ctx, id) {
  // Before that, DSH finds no session.
  await booted(ctx);
  try {
    const controller = ctx.get('sessionController');
    if (!controller?.resolveAgent) return await ctx.get('typert').lookups.get('agent').resolve(id);
    const { error } = await controller.resolveAgent(id);
    if (error) throw Object.assign(new Error(error.message), { code: error.code });
  } catch (error) {
    if (!isNotFound(error)) throw error;
  }
}
