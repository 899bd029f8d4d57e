// What a session's log says, folded event by event into a summary of bounded size. The same fold reads a live session
// and a cold log, on every host version.
import { ends, head } from './clip.js';
import { Attempt, closingOfMessage, closingOfText, textOf } from './closing.js';
import { isFromGuard, isFromHuman, routeOf, wakesAgent } from './dsh.js';
import { failureOf } from './models.js';
import { Tally } from './tally.js';

/** @import { LogEvent, Message } from './dsh.js' */
/** @import { Call, Closing, EndReason, Entry, Request, Step } from './messages.js' */

/** The most that `maxHistoryMessages` can ask for. */
const ENTRIES = 100;
const CALLS_PER_STEP = 4;
const TODOS = 30;
const LENGTH = { request: 3000, entry: 600, call: 300, name: 200, error: 500 };

export class Digest {
  turn = 0;
  title = '';
  /** Of the latest request to a model. */
  route = '';
  /** @type {string | undefined} Another model that the user has chosen, and no request has used yet. */
  chosenRoute;
  /** @type {{route: string, seq: number, isChange: boolean, inTurn: boolean} | undefined} The latest choice of a model. */
  selection;
  /** @type {Map<string, string | undefined>} The reasoning effort that the user had on each route. */
  efforts = new Map();
  seq = -1;
  planMode = false;
  hasHadGoal = false;
  /** Grows whenever the host shortens the history, by a summary or by pruning. */
  rewrites = 0;

  // Of the last turn.
  /** @type {EndReason | undefined} Unset while it runs. */
  reason;
  refused = false;
  /** The log does not tell this from a hook's refusal, so it is set from outside. */
  endedByGuard = false;
  /** @type {string | null} Likewise: the route for whose sake the guard has let it fail. */
  switchTo = null;
  /** @type {Set<string>} */
  openApprovals = new Set();

  // Since the latest human message.
  tally = new Tally(0);
  stopped = false;
  resumed = false;
  /** @type {string | undefined} The phase of a goal that this job has set, resumed or worked on. */
  goalPhase;
  /** @type {Set<string>} The calls that asked the user a question. */
  questions = new Set();

  /** @type {string | undefined} The slash command that is running. */
  #command;
  /** @type {{httpStatus: number | null, retryAfterMs: number | null}} Of the error that ended the last turn. */
  #http = { httpStatus: null, retryAfterMs: null };
  /** @type {string | undefined} Like `chosenRoute`, where the guard has chosen. */
  #standIn;
  #steps = 0;
  #toolCalls = 0;
  /** @type {Request[]} */
  #requests = [];
  /** @type {Entry[]} */
  #history = [];
  /** @type {string[]} DSH's own list empties at each turn. This one lasts across resumes. */
  #todos = [];
  /** @type {Map<string, Call>} */
  #awaitingResult = new Map();
  #attempt = new Attempt();
  /** @type {{step: Entry & Step, closing: Closing, finish?: string} | undefined} The last step's message, if it got one. */
  #last;

  /** Under the policy `never`, DSH logs a rejection without asking anyone. */
  asksUser = true;
  #isSubagent = false;
  /** A subagent's task comes from its parent, after any history that it was forked with. */
  #awaitsTask = false;

  /**
   * @param {Iterable<LogEvent>} events
   * @param {string} [policy] Of approvals, unless the log names another.
   * @param {boolean} [isSubagent]
   */
  static of(events, policy, isSubagent = false) {
    const digest = new Digest();
    [digest.asksUser, digest.#isSubagent, digest.#awaitsTask] = [policy !== 'never' && !isSubagent, isSubagent, isSubagent];
    for (const event of events) digest.add(event);
    return digest;
  }

  /** @param {LogEvent} event */
  add({ type, seq, time, data, surfaceOp }) {
    if (seq <= this.seq) return;
    this.seq = seq;
    // Compaction logs rewritten copies of old messages, which are not news.
    if (typeof surfaceOp === 'object') return void (this.rewrites += 1);
    switch (type) {
      case 'turn/start':
        return this.#startTurn(data.turn);
      case 'turn/end':
        this.tally.endStep();
        return this.#endTurn(data.reason);
      case 'step/start':
        return this.#startStep();
      case 'user/message':
        return this.#addInput(data, seq, time);
      // On later hosts the user can retry a turn without a message, which takes back an earlier Stop.
      case 'agent/retry':
        return void (this.stopped = false);
      case 'session/end-seed':
        return void (this.#awaitsTask ||= this.#isSubagent && data.inherited === true);
      case 'assistant/message':
        return this.#addMessage(data);
      case 'assistant/attempt':
        this.#attempt = Attempt.of(data.stream);
        return this.tally.addFailedAttempt(this.#attempt);
      case 'assistant/chunk':
        this.#attempt.add(data.chunk);
        return this.#attempt.finish === 'error' && this.tally.addFailedAttempt(this.#attempt);
      case 'tool/call':
        return this.#addCall(data, time);
      case 'tool/result':
        return this.#addResult(data, { seq, time });
      case 'tool/ptc-dispatch':
      case 'tool/code-dispatch':
        this.tally.addCall(data.subCallId, String(data.name), JSON.stringify(data.arguments ?? {}), time);
        this.tally.addResult(data.subCallId, data, { seq, time });
        return this.#noteQuestion(data.name, data.subCallId);
      case 'todo/write':
        return this.#setTodos(data.todos);
      case 'approval/policy':
        return void (this.asksUser = data.policy !== 'never');
      case 'approval/asked':
        return void this.openApprovals.add(data.id);
      case 'approval/decided':
        this.refused ||= data.outcome === 'rejected' && this.asksUser;
        return void this.openApprovals.delete(data.id);
      case 'compaction/summary':
        this.tally.addUsage(data.usage);
        return this.#remember({ type: 'compaction' });
      case 'request/header':
        return this.#addHeader(data.header);
      case 'model/selection':
        return this.#select(data, seq);
      case 'command/run':
        return void (this.#command = data.name);
      case 'command/done':
        return void (this.#command = undefined);
      case 'goal/change':
        return this.#changeGoal(data, seq, time);
      case 'plan/mode':
        return void (this.planMode = data.active === true);
      case 'session/title':
        return void (this.title = head(String(data.title ?? ''), LENGTH.name));
    }
  }

  /** The latest human message's place in the log. */
  get requestSeq() {
    return this.#requests.at(-1)?.seq ?? -1;
  }

  /**
   * The part of a standing that the log alone gives. Like a summary, it shares nothing that a later event would change.
   * @param {object | null} [listener] See `Tally`.
   */
  outline(listener) {
    const { turn, seq, title, route } = this;
    return { turn, seq, title, route, steps: this.#steps, toolCalls: this.#toolCalls, requests: this.#requests, job: this.tally.soFar(listener) };
  }

  /** What the log adds to that for an ending. */
  summary() {
    // A step that made a call stays in the history too, which is where its calls are shown.
    const closingStep = this.#last?.closing.madeCall ? undefined : this.#last?.step;
    return {
      reason: this.reason ?? /** @type {EndReason} */ ({ kind: 'unknown' }),
      history: this.#history.filter((entry) => entry !== closingStep).slice(-ENTRIES),
      // What a failed try streamed is the turn's last word only if its error ended the turn.
      closing: this.#last?.closing ?? closingOfText(this.reason?.kind === 'error' ? this.#attempt.text : ''),
      ...this.#http,
      todos: this.#todos,
    };
  }

  /** @returns {EndReason} How the open turn would end, were it to stop after its last step. */
  get stoppingReason() {
    return { kind: this.#last?.finish === 'max-tokens' ? 'max-tokens' : 'completed' };
  }

  /**
   * The latest choice of a model was the guard's, which the log does not say.
   * @param {Digest['selection']} [users] The one before it.
   */
  disownSelection(users) {
    [this.#standIn, this.chosenRoute, this.selection] = [this.chosenRoute, undefined, users];
  }

  /** @param {number} turn */
  #startTurn(turn) {
    this.switchTo = null;
    [this.turn, this.reason, this.refused, this.endedByGuard] = [turn, undefined, false, false];
    [this.#steps, this.#toolCalls, this.#last, this.#attempt] = [0, 0, undefined, new Attempt()];
    this.openApprovals.clear();
    this.#awaitingResult.clear();
  }

  /** @param {{kind: string, error?: {code?: string, message?: string}, reason?: {kind: string}}} reason */
  #endTurn({ kind, error, reason }) {
    const [code, message] = [error?.code ?? 'UNKNOWN', error?.message ?? ''].map((text) => head(String(text), LENGTH.error));
    const { status, retryAfterMs } = failureOf(error);
    this.#http = { httpStatus: status, retryAfterMs };
    // DSH reports the token limit for the whole turn, even if a later step came to its own end.
    const hasGoneOn = kind === 'max-tokens' && (this.#last?.finish ?? kind) !== kind;
    this.reason = kind === 'error' ? { kind, code, message } : /** @type {EndReason} */ ({ kind: hasGoneOn ? 'completed' : String(kind) });
    // A model that DSH refuses fails the turn before any request names it.
    const refused = kind === 'error' && !this.#attempt.finish && (this.chosenRoute ?? this.#standIn);
    if (refused) [this.route, this.chosenRoute, this.#standIn] = [refused, undefined, undefined];
    // A host that shuts down has stopped the turn, but the user has not.
    this.stopped ||= kind === 'aborted' && reason?.kind !== 'disposed';
  }

  #startStep() {
    this.#steps += 1;
    [this.#last, this.#attempt] = [undefined, new Attempt()];
    this.tally.endStep();
  }

  /** @param {{config: {provider: string, model: string, reasoningEffort?: string}, adapterDefaults?: {reasoningEffort?: boolean}}} header */
  #addHeader({ config, adapterDefaults }) {
    this.route = routeOf(config);
    this.efforts.set(this.route, adapterDefaults?.reasoningEffort ? undefined : config.reasoningEffort);
    if (this.chosenRoute === this.route) this.chosenRoute = undefined;
    this.#standIn = undefined;
  }

  /**
   * @param {{provider: string, model: string, reasoningEffort?: string}} choice
   * @param {number} seq
   */
  #select(choice, seq) {
    const route = routeOf(choice);
    this.selection = { route, seq, isChange: route !== this.route, inTurn: !this.reason };
    this.#standIn = undefined;
    this.chosenRoute = this.selection.isChange ? route : undefined;
    this.efforts.set(route, choice.reasoningEffort);
  }

  /**
   * @param {Message} message
   * @param {number} seq
   * @param {number} time
   */
  #addInput(message, seq, time) {
    const { source, content } = message;
    if (source.kind === 'goal') this.goalPhase ??= 'active';
    if (isFromHuman(message) || (this.#awaitsTask && (this.#requests.length === 0 || wakesAgent(message)))) {
      this.#awaitsTask = false;
      this.#beginJob(textOf(content), seq, time);
    } else if (isFromGuard(message) && this.#steps <= 1) {
      // A later message of the guard's is a note.
      this.resumed = true;
      this.#remember({ type: 'resume' });
    } else if (source.form === 'notice' || wakesAgent(message)) {
      this.#remember({ type: 'notice', text: ends(textOf(content), LENGTH.entry) });
    }
  }

  /**
   * @param {string} text
   * @param {number} seq
   * @param {number} time
   */
  #beginJob(text, seq, time) {
    this.#requests = [...this.#requests.slice(-1), { seq, text: ends(text, LENGTH.request) }];
    this.#remember({ type: 'human', seq, text: ends(text, LENGTH.entry) });
    [this.tally, this.stopped, this.resumed, this.goalPhase] = [new Tally(time), false, false, undefined];
    this.questions.clear();
  }

  /**
   * A goal that the user sets or resumes is their message. One that the agent sets belongs to the job at hand.
   * @param {{operation: string, goal?: {objective: string, phase: string}}} change
   * @param {number} seq
   * @param {number} time
   */
  #changeGoal({ operation, goal }, seq, time) {
    this.hasHadGoal = true;
    if (goal && this.#command === 'goal' && ['create', 'resume'].includes(operation)) this.#beginJob(goal.objective, seq, time);
    // One that is cleared runs no more, like one that is paused.
    if (this.goalPhase || goal?.phase === 'active') this.goalPhase = goal?.phase ?? 'paused';
  }

  /** @param {any} data */
  #addMessage(data) {
    const { content, source } = data.message;
    if (source?.model) this.route = routeOf(source);
    this.tally.answered.add(this.route);
    /** @type {Entry & Step} */
    const step = { type: 'step', turn: this.turn, text: ends(textOf(content), LENGTH.entry), calls: [] };
    const { finish } = data.stream ? Attempt.of(data.stream.slice(-3)) : this.#attempt;
    this.#last = { step, closing: closingOfMessage(data, finish), finish };
    this.tally.addUsage(data.usage);
    this.#remember(step);
  }

  /**
   * @param {{callId: string, name: string, arguments: string}} data
   * @param {number} time
   */
  #addCall({ callId, name, arguments: json }, time) {
    this.tally.addCall(callId, String(name), String(json), time);
    this.#toolCalls += 1;
    this.#noteQuestion(name, callId);
    const calls = this.#last?.step.calls;
    if (!calls || calls.length >= CALLS_PER_STEP) return;
    const call = { tool: head(String(name), LENGTH.name), arguments: ends(String(json), LENGTH.call), ok: null, exit: null, result: '' };
    calls.push(call);
    this.#awaitingResult.set(callId, call);
  }

  /**
   * @param {{message: any, meta?: unknown}} data
   * @param {{seq: number, time: number}} event
   */
  #addResult({ message, meta }, event) {
    // Older hosts wrap the result in a block of its own.
    const { toolCallId, content, isError } = 'toolCallId' in message ? message : message.content[0];
    const exit = this.tally.addResult(toolCallId, { content, isError, meta }, event);
    const call = this.#awaitingResult.get(toolCallId);
    if (call) [call.ok, call.exit, call.result] = [!isError, exit, ends(textOf(content), LENGTH.call)];
    this.#awaitingResult.delete(toolCallId);
  }

  /**
   * @param {string} tool
   * @param {string} callId
   */
  #noteQuestion(tool, callId) {
    if (tool === 'ask_user_question') this.questions.add(callId);
  }

  /** @param {{content: string, status: string}[]} todos */
  #setTodos(todos) {
    const open = todos.filter((todo) => todo.status !== 'completed').slice(0, TODOS);
    this.tally.todos = this.#todos = open.map((todo) => head(String(todo.content), LENGTH.name));
  }

  /** @param {Entry} entry */
  #remember(entry) {
    // One more than is sent, since the last may be the closing step.
    if (this.#history.push(entry) > ENTRIES + 1) this.#history.shift();
  }
}
