// A session's live background work: jobs, subagents and scheduled wake-ups.
import { head } from './clip.js';
import { isSubagent } from './dsh.js';
import { guarded } from './report.js';

/** @import { Agent, Context, Session } from './dsh.js' */
/** @typedef {{id: string, label: string, startedAt: number, isCommand?: boolean, silentMs?: number}} Item */
/**
 * Later hosts name the session to wake in `target`. Their `involvedSessionIds` also lists sessions that only made or
 * edited the schedule, and those are not woken.
 * @typedef {{id: string, status: string, title: string, kind: string, rrule?: string, sessionId?: string, target?: {sessionId?: string}}} Schedule
 */

const LABEL_LENGTH = 200;
const LIVE_JOB = ['running', 'stopping'];
/**
 * A schedule that recurs never ends, so no job waits for it.
 * @param {Schedule} schedule
 */
const isOneTime = ({ kind, rrule = '' }) => ['after', 'at'].includes(kind) || /\bCOUNT=1\b/i.test(rrule);

export class BackgroundWork {
  #ctx;
  /** @type {Map<string, Item & {session?: string}> | undefined} A copy, since DSH lists them only asynchronously. */
  #wakeUps;
  /** @type {Map<string, number>} When each job last showed life, by a clock that stands still while the machine sleeps. */
  #signs = new Map();
  /** @type {WeakMap<Session, number>} When each subagent last wrote to its log, by the same clock. */
  #logged = new WeakMap();
  #changed = () => {};

  /** @param {Context} ctx */
  constructor(ctx) {
    this.#ctx = ctx;
    const changed = guarded(() => this.#changed());
    ctx.on('agent/disposed', changed);
    ctx.on('session/event', guarded((session) => isSubagent(session) && this.#logged.set(session, performance.now())));
    ctx.on('agent/status', guarded(({ agent }) => isSubagent(agent.session) && changed()));
    ctx.inject(['jobs'], guarded((scope) => scope.effect(() => this.#followJobs(scope.get('jobs'), changed))));
    ctx.inject(
      ['schedule'],
      guarded((scope) => {
        const copy = guarded(() => this.#copyWakeUps(scope.get('schedule')));
        scope.on('schedule/changed', copy);
        copy();
      }),
    );
  }

  /** @param {() => void} listener Called when some work may have ended. */
  onChange(listener) {
    this.#changed = listener;
  }

  /**
   * @param {Agent} agent
   * @returns {Item[]}
   */
  of(agent) {
    const wakeUps = [...(this.#wakeUps?.values() ?? [])].filter(({ session }) => session === agent.session.id);
    return [...this.#jobs(agent), ...this.#subagents(agent), ...wakeUps];
  }

  /**
   * Whether work that a tool call may be waiting on has shown life lately. A subagent has a watch of its own.
   * @param {Agent} agent
   * @param {number} withinMs
   * @param {number} [commandStart] For a shell command, only its own output counts, and not an older dev server's.
   */
  showsLife(agent, withinMs, commandStart) {
    if (commandStart === undefined && this.#subagents(agent).length > 0) return true;
    const jobs = this.#jobs(agent).filter(({ startedAt }) => startedAt >= (commandStart ?? 0));
    // Where a command's output cannot be seen, the host ends it at its own timeout.
    if (commandStart !== undefined && !this.#ctx.get('jobs')?.events) return true;
    return jobs.some(({ id }) => performance.now() - (this.#signs.get(id) ?? -Infinity) < withinMs);
  }

  /**
   * @param {any} jobs
   * @param {() => void} ended
   * @returns {() => void} Unsubscribes.
   */
  #followJobs(jobs, ended) {
    if (!jobs.events) return jobs.onJobDone(ended);
    return jobs.events.subscribe({ owners: 'all' }, (/** @type {{type: string, id?: string, job?: {id: string}}} */ { type, id, job }) => {
      const key = String(id ?? job?.id);
      if (type !== 'settled' && type !== 'removed') return void this.#signs.set(key, performance.now());
      this.#signs.delete(key);
      ended();
    });
  }

  /**
   * @param {Agent} agent
   * @returns {Item[]}
   */
  #jobs(agent) {
    const service = this.#ctx.get('jobs');
    if (!service) return [];
    // Newer hosts take the session's id and older ones the agent. Either way, jobs that nobody owns are listed too.
    const unowned = new Set(service.list().map((/** @type {Item} */ job) => job.id));
    return [...service.list(agent.session.id), ...service.list(agent)]
      .filter((job) => LIVE_JOB.includes(job.status) && !unowned.has(job.id))
      .map(({ id, label, startedAt }) => {
        const silentMs = this.#signs.has(id) ? performance.now() - Number(this.#signs.get(id)) : Date.now() - startedAt;
        return { id, label: head(`${id}: ${label}`, LABEL_LENGTH), startedAt, isCommand: true, silentMs };
      });
  }

  /**
   * A subagent that waits for one of its own is idle, and still at work.
   * @param {Agent} parent
   * @returns {Item[]}
   */
  #subagents(parent) {
    const isChild = (/** @type {Agent} */ { session }) => isSubagent(session) && session.header.parentSession === parent.session.id;
    return this.#ctx.agents
      .list()
      .filter((agent) => isChild(agent) && (agent.status === 'running' || this.of(agent).length > 0))
      .map((agent) => {
        const { id, header } = agent.session;
        const sinceLogged = performance.now() - (this.#logged.get(agent.session) ?? performance.now());
        const silentMs = Math.min(sinceLogged, ...this.of(agent).map((work) => work.silentMs ?? 0));
        return { id, label: 'a subagent', startedAt: header.createdAt, silentMs };
      });
  }

  /** @param {{catalog?: () => Promise<Schedule[]>}} schedule */
  async #copyWakeUps(schedule) {
    const active = ((await schedule.catalog?.()) ?? []).filter((it) => it.status === 'active' && isOneTime(it));
    // DSH does not say when one was made. Those that were there before the plugin count as old.
    const known = this.#wakeUps;
    this.#wakeUps = new Map();
    for (const { id, sessionId, target, title } of active) {
      const startedAt = known ? (known.get(id)?.startedAt ?? Date.now()) : 0;
      this.#wakeUps.set(id, { id, session: target?.sessionId ?? sessionId, label: head(`wake-up: ${title}`, LABEL_LENGTH), startedAt });
    }
    this.#changed();
  }
}
