// What a session's log says, folded event by event into a summary of bounded size. The same fold reads a live session
// and a cold log, on every host version.
import { ends, head } from './clip.js';
import { Attempt, closingOfMessage, closingOfText, textOf } from './closing.js';
import { isResumeSource } from './dsh.js';

/** @import { LogEvent } from './dsh.js' */
/** @import { Call, Closing, EndReason, Entry, Request, Step } from './protocol.js' */

/** The most that `maxHistoryMessages` can ask for. */
const ENTRIES = 100;
const CALLS_PER_STEP = 4;
const TODOS = 30;
const LENGTH = { request: 3000, entry: 600, call: 300, name: 200, error: 500 };

/** Messages that wake an agent. Context that the host adds to every turn tells the judge nothing. */
const WAKING_KINDS = ['goal', 'schedule', 'subagent-settled', 'tool-jobs', 'user-question-reply'];

/** @param {{provider: string, model: string}} source */
const routeOf = ({ provider, model }) => `${provider}/${model}`;

export class Digest {
  turn = 0;
  title = '';
  route = '';
  /** @type {string | undefined} A model that the user has chosen, and no step has used yet. */
  chosenRoute;
  planMode = false;

  // Of the last turn.
  /** @type {EndReason | undefined} Unset while it runs. */
  reason;
  refused = false;
  /** @type {Set<string>} */
  openApprovals = new Set();

  // Since the latest human message.
  requestedAt = 0;
  stopped = false;
  resumed = false;
  /** @type {Set<string>} The calls that asked the user a question. */
  questions = new Set();

  #seq = -1;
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
  /** @type {{step: Step, closing: Closing} | undefined} The last step's message, if it got one. */
  #last;

  /** @param {Iterable<LogEvent>} events */
  static of(events) {
    const digest = new Digest();
    for (const event of events) digest.add(event);
    return digest;
  }

  /** @param {LogEvent} event */
  add({ type, seq, time, data, surfaceOp }) {
    if (seq <= this.#seq) return;
    this.#seq = seq;
    // Compaction logs rewritten copies of old messages, which are not news.
    if (typeof surfaceOp === 'object') return;
    switch (type) {
      case 'turn/start':
        return this.#startTurn(data.turn);
      case 'turn/end':
        return this.#endTurn(data.reason);
      case 'step/start':
        return this.#startStep();
      case 'user/message':
        return this.#addInput(data, seq, time);
      case 'assistant/message':
        return this.#addMessage(data);
      case 'assistant/attempt':
        return void (this.#attempt = Attempt.of(data.stream));
      case 'assistant/chunk':
        return this.#attempt.add(data.chunk);
      case 'tool/call':
        return this.#addCall(data);
      case 'tool/result':
        return this.#addResult(data.message);
      case 'tool/ptc-dispatch':
        return this.#noteQuestion(data.name, data.subCallId);
      case 'todo/write':
        return this.#setTodos(data.todos);
      case 'approval/asked':
        return void this.openApprovals.add(data.id);
      case 'approval/decided':
        this.refused ||= data.outcome === 'rejected';
        return void this.openApprovals.delete(data.id);
      case 'compaction/summary':
        return this.#remember({ type: 'compaction' });
      case 'request/header':
        return void (this.route = routeOf(data.header.config));
      case 'model/selection':
        return void (this.chosenRoute = routeOf(data));
      case 'plan/mode':
        return void (this.planMode = data.active === true);
      case 'session/title':
        return void (this.title = head(String(data.title ?? ''), LENGTH.name));
    }
  }

  /** The part of an ending that the log alone gives. It shares nothing that a later event would change. */
  summary() {
    // A step that made a call stays in the history too, which is where its calls are shown.
    const closingStep = this.#last?.closing.madeCall ? undefined : this.#last?.step;
    return {
      turn: this.turn,
      title: this.title,
      route: this.route,
      reason: this.reason ?? { kind: 'unknown' },
      steps: this.#steps,
      toolCalls: this.#toolCalls,
      requests: this.#requests,
      history: this.#history.filter((entry) => entry !== closingStep).slice(-ENTRIES),
      closing: this.#last?.closing ?? closingOfText(this.#attempt.text),
      todos: this.#todos,
    };
  }

  /** @param {number} turn */
  #startTurn(turn) {
    [this.turn, this.reason, this.refused] = [turn, undefined, false];
    [this.#steps, this.#toolCalls, this.#last, this.#attempt] = [0, 0, undefined, new Attempt()];
    this.openApprovals.clear();
    this.#awaitingResult.clear();
  }

  /** @param {{kind: string, error?: {code?: string, message?: string}, reason?: {kind: string}}} reason */
  #endTurn({ kind, error, reason }) {
    const [code, message] = [error?.code ?? 'UNKNOWN', error?.message ?? ''].map((text) => head(String(text), LENGTH.error));
    this.reason = kind === 'error' ? { kind, code, message } : { kind: String(kind) };
    // A host that shuts down has stopped the turn, but the user has not.
    this.stopped ||= kind === 'aborted' && reason?.kind !== 'disposed';
  }

  #startStep() {
    this.#steps += 1;
    [this.#last, this.#attempt] = [undefined, new Attempt()];
    [this.route, this.chosenRoute] = [this.chosenRoute ?? this.route, undefined];
  }

  /**
   * @param {{source: {kind: string, form?: string}, content: unknown}} message
   * @param {number} seq
   * @param {number} time
   */
  #addInput({ source, content }, seq, time) {
    if (source.kind === 'user') {
      const text = textOf(content);
      this.#requests = [...this.#requests.slice(-1), { seq, text: ends(text, LENGTH.request) }];
      this.#remember({ type: 'human', seq, text: ends(text, LENGTH.entry) });
      [this.requestedAt, this.stopped, this.resumed] = [time, false, false];
      this.questions.clear();
    } else if (isResumeSource(source)) {
      this.resumed = true;
      this.#remember({ type: 'resume' });
    } else if (source.form === 'notice' || WAKING_KINDS.includes(source.kind)) {
      this.#remember({ type: 'notice', text: ends(textOf(content), LENGTH.entry) });
    }
  }

  /** @param {any} data */
  #addMessage(data) {
    const { content, source } = data.message;
    if (source?.model) this.route = routeOf(source);
    /** @type {Step} */
    const step = { type: 'step', turn: this.turn, text: ends(textOf(content), LENGTH.entry), calls: [] };
    const { finish } = data.stream ? Attempt.of(data.stream.slice(-3)) : this.#attempt;
    this.#last = { step, closing: closingOfMessage(data, finish) };
    this.#remember(step);
  }

  /** @param {{callId: string, name: string, arguments: string}} data */
  #addCall({ callId, name, arguments: json }) {
    this.#toolCalls += 1;
    this.#noteQuestion(name, callId);
    const calls = this.#last?.step.calls;
    if (!calls || calls.length >= CALLS_PER_STEP) return;
    const call = { tool: head(String(name), LENGTH.name), arguments: ends(String(json), LENGTH.call), ok: null, result: '' };
    calls.push(call);
    this.#awaitingResult.set(callId, call);
  }

  /** @param {any} message */
  #addResult(message) {
    // Older hosts wrap the result in a block of its own.
    const { toolCallId, content, isError } = 'toolCallId' in message ? message : message.content[0];
    const call = this.#awaitingResult.get(toolCallId);
    if (call) [call.ok, call.result] = [!isError, ends(textOf(content), LENGTH.call)];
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
    this.#todos = open.map((todo) => head(String(todo.content), LENGTH.name));
  }

  /** @param {Entry} entry */
  #remember(entry) {
    // One more than is sent, since the last may be the closing step.
    if (this.#history.push(entry) > ENTRIES + 1) this.#history.shift();
  }
}
