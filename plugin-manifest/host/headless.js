// A headless run: its finish line, its last line and exit status.
import { writeSync } from 'node:fs';

import { isHeadless, isSubagent } from './dsh.js';
import { guarded, guardedLink, lineOf, say } from './report.js';

/** @import { Command } from './command.js' */
/** @import { Context } from './dsh.js' */
/** @import { Exit } from './messages.js' */

/** The shell's status for a run that was started wrongly. */
const BAD_USAGE = 2;

export class Headless {
  #ctx;
  #profile;
  /** @type {{status: number | null, line: string} | undefined} */
  #exit;
  #isExitFinal = false;

  /**
   * @param {Context} ctx
   * @param {string} profile
   * @param {Command} command
   */
  constructor(ctx, profile, command) {
    this.#ctx = ctx;
    this.#profile = profile;
    let isFirstStep = true;
    // The finish line is the user's `/guard until`, before the first step. A run that cannot have it does not start.
    const takeFinishLine = guardedLink(async ({ agent }, next) => {
      if (!isFirstStep || !isHeadless(ctx) || isSubagent(agent.session)) return next();
      isFirstStep = false;
      // Not from `process.env`, into which DSH copies the project's own .env file.
      const line = ctx.get('launchEnvironment')?.getFrom('STALL_GUARD_UNTIL', ['process'])?.value.trim();
      const answer = line && (await command.run({ agent, rawInput: `until ${line}` }));
      if (!answer || answer.kind === 'success') return next();
      this.setExit(agent.session.id, { status: BAD_USAGE, text: `STALL_GUARD_UNTIL: ${answer.text}`, pickUp: null });
      this.#isExitFinal = true;
      return { kind: 'reject' };
    });
    ctx.on('agent/pre-step', takeFinishLine, { prepend: true });
  }

  /**
   * @param {string} session
   * @param {string} text
   */
  say(session, text) {
    if (this.#isTask(session)) say(text);
  }

  /**
   * @param {string} session
   * @param {Exit} exit
   */
  setExit(session, { status, text, pickUp }) {
    if (!this.#isTask(session) || this.#isExitFinal) return;
    const startup = this.#ctx.get('headlessStartup');
    // Older hosts cannot open a session again in a headless run.
    const command = pickUp && 'sessionId' in startup && ['dsh', '--profile', this.#profile, '--session-id', session, pickUp[1]];
    // DSH prints the answer and sets its own status after the plugin is gone.
    if (!this.#exit) process.once('exit', guarded(() => this.#leave()));
    this.#exit = { status, line: lineOf(command ? `${text} ${pickUp[0]}${command.map(quoted).join(' ')}` : text) };
  }

  /** @param {string} session The store also holds those of earlier runs. */
  #isTask(session) {
    return isHeadless(this.#ctx) && Boolean(this.#ctx.agents.get(session));
  }

  #leave() {
    if (!this.#exit) return;
    process.exitCode = this.#exit.status ?? process.exitCode;
    writeSync(process.stderr.fd, `${this.#exit.line}\n`);
  }
}

/** @param {string} word */
const quoted = (word) => (/^[\p{L}\p{N}_.-]+$/u.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);
