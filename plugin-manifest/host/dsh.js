// The parts of DSH that the shim relies on. DSH publishes no types that a linked plugin could import, and its services
// differ between versions, so those are left open.

/**
 * @typedef {object} Context
 * @property {string} baseUrl
 * @property {{get(id: string): Agent | undefined, list(): Agent[]}} agents
 * @property {any} llm
 * @property {(service: string) => any} get
 * @property {(services: string[], use: (ctx: Context) => unknown) => unknown} inject
 * @property {(event: string, listener: (...args: any[]) => unknown) => unknown} on
 * @property {(start: () => (() => unknown)) => unknown} effect
 */

/**
 * @typedef {object} Agent
 * @property {Session} session
 * @property {'idle' | 'running'} status
 * @property {{nextTurn: unknown[], nextStep: unknown[]}} inbox
 * @property {(message: object) => void} followup
 * @property {(job: (signal: AbortSignal) => Promise<void>) => Promise<void>} runMaintenance
 */

/**
 * @typedef {object} Session
 * @property {string} id
 * @property {{version: number, origin?: string, parentSession?: string, createdAt: number}} header
 * @property {() => LogEvent[]} [snapshotEvents]
 * @property {LogEvent[]} [events] On the oldest hosts.
 */

/** @typedef {{type: string, seq: number, time: number, data: any, surfaceOp?: string | object}} LogEvent */

const PLUGIN = 'dsh-stall-guard';
const FIRST_LOG_VERSION_WITH_OWN_KINDS = 4;

/** @param {Pick<Session, 'header'>} session */
export const isSubagent = (session) => session.header.origin === 'subagent';

/** @param {Context} ctx */
export const isHeadless = (ctx) => Boolean(ctx.get('headlessStartup'));

/**
 * The sender of a resume. The wrong shape for the log's version makes the session fail or stop opening, and `user`
 * would pass for the human.
 * @param {Session} session
 */
export function resumeSource(session) {
  const hasOwnKinds = session.header.version >= FIRST_LOG_VERSION_WITH_OWN_KINDS;
  const sender = hasOwnKinds ? { kind: `plugin:${PLUGIN}` } : { kind: 'plugin', plugin: PLUGIN };
  return { ...sender, form: 'notice', summary: '断流守卫 Stall Guard' };
}

/** @param {{kind?: string, plugin?: string}} source */
export const isResumeSource = (source) => source.kind === `plugin:${PLUGIN}` || source.plugin === PLUGIN;
