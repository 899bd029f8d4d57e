// The parts of DSH that the shim relies on. DSH publishes no types that a linked plugin could import, and its services
// differ between versions, so those are left open.
import { randomUUID } from 'node:crypto';

/**
 * @typedef {object} Context
 * @property {string} baseUrl
 * @property {{get(id: string): Agent | undefined, list(): Agent[]}} agents
 * @property {any} llm
 * @property {(service: string) => any} get
 * @property {(services: string[], use: (ctx: Context) => unknown) => unknown} inject
 * @property {(event: string, listener: (...args: any[]) => unknown, options?: {prepend: boolean}) => () => unknown} on
 * @property {(start: () => (() => unknown)) => unknown} effect
 */

/**
 * @typedef {object} Agent
 * @property {Session} session
 * @property {'idle' | 'running'} status
 * @property {Inbox} inbox
 * @property {{current(): Selection | undefined, select(selection: Selection): unknown}} [model] Where a step keeps its model.
 * @property {(message: Message) => void} followup
 * @property {(message: Message) => void} inject
 * @property {(job: (signal: AbortSignal) => Promise<void>) => Promise<void>} runMaintenance
 */

/**
 * @typedef {object} Inbox
 * @property {Message[]} nextTurn
 * @property {Message[]} nextStep
 * @property {(id: string) => unknown} remove
 * @property {(target: 'next-turn', message: Message) => unknown} prepend
 */

/** @typedef {{provider: string, model: string, reasoningEffort?: string}} Selection */

/** @typedef {{id: string, role: string, content: unknown, source: {kind: string, plugin?: string, form?: string}}} Message */

/**
 * @typedef {object} Session
 * @property {string} id
 * @property {{version: number, origin?: string, parentSession?: string, createdAt: number, cwd?: string}} header
 * @property {(type: string, data: object) => unknown} append
 * @property {() => LogEvent[]} [snapshotEvents]
 * @property {LogEvent[]} [events] On the oldest hosts.
 */

/** @typedef {{type: string, seq: number, time: number, data: any, surfaceOp?: string | object}} LogEvent */

const PLUGIN = 'dsh-stall-guard';
const FIRST_LOG_VERSION_WITH_OWN_KINDS = 4;
/** Context that the host adds to a step is of none of these kinds. */
const WAKING_KINDS = ['agent-message', 'goal', 'retry', 'schedule', 'subagent-settled', 'tool-jobs', 'user-question-reply'];

/** @param {Pick<Session, 'header'>} session */
export const isSubagent = (session) => session.header.origin === 'subagent';

/** @param {Context} ctx */
export const booted = async (ctx) => void (await ctx.get('loader')?.await?.().catch(() => {}));

/** @param {Context} ctx */
export const isHeadless = (ctx) => Boolean(ctx.get('headlessStartup'));

/** @param {Context} ctx */
export const isEditor = (ctx) => Boolean(ctx.get('acpAppStartup'));

/**
 * Later hosts fix a step's model, for its retries too, before any hook runs.
 * @param {Agent | undefined} agent
 */
export const keepsModel = (agent) => Boolean(agent?.model?.select);

/** @type {(ctx: Context, session: Session) => string} */
export const folderOf = (ctx, session) => ctx.get('workingDirectory')?.get(session) ?? session.header.cwd ?? '';

/** @param {Pick<Session, 'header'>} session */
export const hasNewLog = (session) => session.header.version >= FIRST_LOG_VERSION_WITH_OWN_KINDS;

/** @param {{provider: string, model: string}} selection */
export const routeOf = ({ provider, model }) => `${provider}/${model}`;

/**
 * A model's id may hold slashes, and a provider's may not.
 * @param {string} route
 */
export function partsOf(route) {
  const [provider, ...model] = route.split('/');
  return { provider, model: model.join('/') };
}

/**
 * A resume or a note. The wrong shape of sender for the log's version makes the session fail or stop opening, and
 * `user` would pass for the human.
 * @param {Session} session
 * @param {string} text
 * @returns {Message}
 */
export function guardMessage(session, text) {
  const sender = hasNewLog(session) ? { kind: `plugin:${PLUGIN}` } : { kind: 'plugin', plugin: PLUGIN };
  const source = { ...sender, form: 'notice', summary: '断流守卫 Stall Guard' };
  return { id: randomUUID(), role: 'user', content: [{ type: 'text', text }], source };
}

/** @param {Pick<Message, 'source'>} message */
export const isFromGuard = ({ source }) => source.kind === `plugin:${PLUGIN}` || source.plugin === PLUGIN;

/** @param {Pick<Message, 'source'>} message */
export const isFromHuman = ({ source }) => source.kind === 'user';

/** @param {Pick<Message, 'source'>} message */
export const wakesAgent = (message) => isFromHuman(message) || WAKING_KINDS.includes(message.source.kind);

/** @param {Pick<Message, 'source'>} message */
export const isGoalRound = ({ source }) => source.kind === 'goal';
