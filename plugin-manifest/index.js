// The host half of the shim. It tells the child what happens in DSH and does what the child asks; it decides nothing.
import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

import { Archive } from './host/archive.js';
import { Checks } from './host/check.js';
import { Child } from './host/child.js';
import { Command } from './host/command.js';
import { Detours } from './host/detours.js';
import { booted } from './host/dsh.js';
import { Gate } from './host/gate.js';
import { Headless } from './host/headless.js';
import { Holds } from './host/holds.js';
import { Hooks } from './host/hooks.js';
import { Models } from './host/models.js';
import { VERSION } from './host/protocol.js';
import { panelUrl, servePanel } from './host/proxy.js';
import { Remedies } from './host/remedies.js';
import { guarded, say, sayFault } from './host/report.js';
import { Resumes } from './host/resume.js';
import { Sessions } from './host/sessions.js';
import { Turns } from './host/turns.js';

/** @import { Context } from './host/dsh.js' */
/** @import { FromChild, HostAction } from './host/messages.js' */

export const name = 'stall-guard';
export const inject = ['llm', 'agents'];

/**
 * Never throws: that would abort an old host's boot, and leave the plugin silently off on a new one.
 * @param {Context} ctx
 * @param {unknown} config The row's `config`, which the child validates.
 */
export function apply(ctx, config) {
  guarded(() => ctx.effect(() => start(ctx, config)))();
}

/**
 * @param {Context} ctx
 * @param {unknown} config
 * @returns {() => Promise<void>} The disposer.
 */
function start(ctx, config) {
  const profile = profileName(ctx);
  const dataDir = ctx.get('dshHomePath')('stall-guard', profile);
  const secret = randomBytes(32).toString('hex');

  const child = new Child({
    started() {
      child.send({ type: 'init', protocol: VERSION, config, dataDir, secret, hostPid: process.pid });
      for (const part of [sessions, archive, turns, remedies, gate, hooks]) part.repeat();
      booted(ctx).then(() => child.send({ type: 'booted', panel: panelUrl(ctx) })).catch(sayFault);
    },
    received: (message) => dispatch(message),
    exited(wasReady) {
      models.abortAll();
      command.failAll();
      checks.endAll();
      remedies.endWaits();
      turns.childDied(wasReady);
    },
    isAwaited: () => turns.hasUnsettled(),
  });
  const sessions = new Sessions(ctx);
  const models = new Models(ctx, child);
  const archive = new Archive(ctx, child);
  const hooks = new Hooks(ctx, child);
  const command = new Command(ctx, child, sessions);
  const headless = new Headless(ctx, profile, command);
  const holds = new Holds(ctx);
  const checks = new Checks(ctx, child, sessions);
  const gate = new Gate(ctx, child, sessions);
  const detours = new Detours(ctx, child, { sessions, models, hooks });
  const remedies = new Remedies(ctx, child, { sessions, detours, hooks });
  const resumes = new Resumes(ctx, { sessions, archive, detours, remedies, holds });
  const turns = new Turns(ctx, child, { sessions, archive, holds, remedies });

  /** @param {Exclude<FromChild, {type: 'ready' | 'pong'}>} message */
  async function dispatch(message) {
    switch (message.type) {
      case 'models':
        return models.list(message.id);
      case 'complete':
        return models.complete(message);
      case 'approvals':
        return child.send({ type: 'reply', id: message.id, result: sessions.asksForApproval(message.session) });
      case 'abort':
        return models.abort(message.id);
      case 'act':
        return act(message.session, message.action);
      case 'detours':
        return detours.adopt(message.detours);
      case 'release':
        return holds.release(message.session);
      case 'read':
        return remedies.setRead(message);
      case 'commanded':
        return command.answer(message);
      default:
        return skip(message);
    }
  }

  /**
   * @param {string} session
   * @param {HostAction} action
   */
  async function act(session, action) {
    switch (action.type) {
      case 'resume':
        return child.send({ type: 'resumed', session, turn: action.expectTurn, result: await resumes.send(session, action) });
      case 'watch':
        return remedies.setWatch(session, action);
      case 'order':
        return remedies.order(session, action);
      case 'inspect':
        return turns.inspect(session, action.inquiry);
      case 'settled':
        checks.end(session, action.turn);
        return turns.settle(session, action.turn);
      case 'check':
        return checks.run(session, action);
      case 'gate':
        return gate.set(session, action);
      case 'pause_goal':
        return resumes.pauseGoal(session);
      case 'admit':
        return gate.admit(action);
      case 'say':
        return headless.say(session, action.text);
      case 'exit':
        return headless.setExit(session, action);
      default:
        return skip(action);
    }
  }

  servePanel(ctx, child, secret);
  child.start();
  return async () => {
    turns.dispose();
    resumes.dispose();
    checks.endAll();
    holds.releaseAll();
    await child.stop();
  };
}

/** @param {never} message With this type, a message that has no handler fails the type check. */
const skip = (message) => say(`skipped a line from the child that is malformed: ${Object(message).type}`);

/**
 * Older hosts have no `profileContext`, but load a profile from a folder of its name.
 * @param {Context} ctx
 * @returns {string}
 */
function profileName(ctx) {
  return ctx.get('profileContext')?.name ?? path.basename(fileURLToPath(ctx.baseUrl));
}
