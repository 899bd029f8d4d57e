// The one place where the guard writes to a session.
import { randomUUID } from 'node:crypto';

import { isHeadless, resumeSource } from './dsh.js';
import { hasQueuedInput, isNotFound } from './sessions.js';

/** @import { Agent, Context } from './dsh.js' */
/** @import { Outcome, Resume } from './protocol.js' */
/** @import { Sessions } from './sessions.js' */

/**
 * @param {Context} ctx
 * @param {Sessions} sessions
 * @param {Resume} request
 * @param {() => boolean} isStillWanted Asked again after a wake, which takes time.
 * @returns {Promise<Outcome>}
 */
export async function resume(ctx, sessions, request, isStillWanted) {
  if (!ctx.agents.get(request.session)) {
    // A headless run ends with its own task, and would cut another session's turn short.
    if (isHeadless(ctx)) return 'state-changed';
    await wake(ctx, request.session);
    if (!isStillWanted()) return 'state-changed';
  }
  const agent = ctx.agents.get(request.session);
  return agent ? checkAndSend(agent, sessions, request) : 'gone';
}

/**
 * Synchronous, so nothing can come between the checks and the send. Of any number of attempts, one passes.
 * @param {Agent} agent
 * @param {Sessions} sessions
 * @param {Resume} request
 * @returns {Outcome}
 */
function checkAndSend(agent, sessions, { expectTurn, expectState, text }) {
  if (sessions.digest(agent.session).turn !== expectTurn) return 'moved-on';
  if (expectState && expectState !== sessions.stateToken(agent)) return 'state-changed';
  if (agent.status !== 'idle' || hasQueuedInput(agent)) return 'busy';
  agent.followup({ id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source: resumeSource(agent.session) });
  return 'sent';
}

/**
 * Loads a cold session, if it exists.
 * @param {Context} ctx
 * @param {string} id
 */
async function wake(ctx, id) {
  try {
    const controller = ctx.get('sessionController');
    if (!controller?.resolveAgent) return await ctx.get('typert').lookups.get('agent').resolve(id);
    const { error } = await controller.resolveAgent(id);
    if (error) throw Object.assign(new Error(error.message), { code: error.code });
  } catch (error) {
    if (!isNotFound(error)) throw error;
  }
}
