// The host half of the shim. It tells the child what happens in DSH and does what the child asks; it decides nothing.
import { randomBytes } from 'node:crypto';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

import { Child } from './host/child.js';
import { Models } from './host/models.js';
import { VERSION } from './host/protocol.js';
import { servePanel } from './host/proxy.js';
import { guarded } from './host/report.js';
import { Sessions } from './host/sessions.js';
import { Turns } from './host/turns.js';

/** @import { Context } from './host/dsh.js' */
/** @import { FromChild } from './host/protocol.js' */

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
  const dataDir = ctx.get('dshHomePath')('stall-guard', profileName(ctx));
  const secret = randomBytes(32).toString('hex');

  const child = new Child({
    started() {
      child.send({ type: 'init', protocol: VERSION, config, dataDir, secret, hostPid: process.pid });
      turns.repeat();
    },
    received: (message) => dispatch(message),
    exited() {
      models.abortAll();
      turns.releaseAll();
    },
    isAwaited: () => turns.hasUnsettled(),
  });
  const sessions = new Sessions(ctx);
  const models = new Models(ctx, child);
  const turns = new Turns(ctx, child, sessions);

  /** @param {FromChild} message */
  function dispatch(message) {
    switch (message.type) {
      case 'models':
        return models.list(message.id);
      case 'complete':
        return models.complete(message);
      case 'abort':
        return models.abort(message.id);
      case 'resume':
        return turns.resume(message);
      case 'inspect':
        return turns.inspect(message.session);
      case 'settled':
        return turns.settle(message.session, message.turn);
      case 'unwatched':
        return turns.ignoreRoute(message.route);
    }
  }

  servePanel(ctx, child, secret);
  child.start();
  return async () => {
    turns.dispose();
    await child.stop();
  };
}

/**
 * Older hosts have no `profileContext`, but load a profile from a folder of its name.
 * @param {Context} ctx
 * @returns {string}
 */
function profileName(ctx) {
  return ctx.get('profileContext')?.name ?? path.basename(fileURLToPath(ctx.baseUrl));
}
