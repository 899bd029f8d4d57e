import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';

import { Digest } from '../../plugin-manifest/host/digest.js';
import { MAX_LINE_BYTES, encode } from '../../plugin-manifest/host/protocol.js';
import { Sessions } from '../../plugin-manifest/host/sessions.js';

const text = (words) => ({ type: 'text', text: words });
const input = (source, words) => ['user/message', { source, content: [text(words)] }];
const human = (words) => input({ kind: 'user' }, words);
const start = (turn) => ['turn/start', { turn }];
const end = (reason = { kind: 'completed' }) => ['turn/end', { reason }];
const step = (...content) => [
  ['step/start', {}],
  ['assistant/message', { message: { content, source: { provider: 'relay', model: 'org/fast' } }, usage: { outputTokens: 9 } }],
];
const call = (callId, json, result) => [
  ['tool/call', { callId, name: 'read', arguments: json }],
  ['tool/result', { message: { toolCallId: callId, content: [text(result)] } }],
];
const logOf = (events) => events.map(([type, data, surfaceOp], seq) => ({ type, data, surfaceOp, seq, time: 100 + seq }));
const digestOf = (...events) => Digest.of(logOf(events));

test('each log gives the ending that `scan` reads from it too', () => {
  const cases = fs.readFileSync(new URL('../fixtures/logs/endings.jsonl', import.meta.url), 'utf8').trim().split('\n');
  for (const { name, log, ending } of cases.map((line) => JSON.parse(line))) {
    const sessions = new Sessions({ get() {}, on() {}, inject() {}, agents: { list: () => [] } });
    const agent = { session: { id: 's1', header: {}, events: log }, inbox: { nextTurn: [], nextStep: [] } };
    assert.partialDeepStrictEqual(sessions.ending(agent), ending, name);
  }
});

test('a failed step closes on what its last try streamed, on new hosts and old', () => {
  const failed = end({ kind: 'error', error: { code: 'TRANSPORT', message: 'cut' } });
  const attempt = (...texts) => [['assistant/attempt', { stream: [{ type: 'text-chunks', texts }] }]];
  const chunks = (...texts) =>
    [...texts.map((words) => ({ type: 'text-delta', text: words })), { type: 'finish', reason: { kind: 'error' } }].map((chunk) => [
      'assistant/chunk',
      { chunk },
    ]);
  for (const tried of [attempt, chunks]) {
    const events = [start(1), ...step(text('Earlier.')), ['step/start', {}], ...tried('First'), ...tried('The fix ', 'is'), failed];
    const { closing, history, reason } = digestOf(...events).summary();
    assert.deepEqual([closing.text, history.length, reason.code], ['The fix is', 1, 'TRANSPORT']);
  }
});

test("a stop lasts until the next human message, and the host's shutdown is none", () => {
  const stop = (kind) => [start(1), human('go'), end({ kind: 'aborted', reason: { kind } }), start(2)];
  assert.equal(digestOf(...stop('user'), input({ kind: 'tool-jobs' }, 'done')).stopped, true);
  assert.equal(digestOf(...stop('user'), human('again')).stopped, false);
  assert.equal(digestOf(...stop('disposed')).stopped, false);
});

test('the largest ending fits in a line, and no character is split', () => {
  for (const huge of ['😀'.repeat(50_000), `x${'😀'.repeat(50_000)}x`, '\u0001'.repeat(100_000)]) {
    const calls = ['a', 'b', 'c', 'd', 'e'].flatMap((id) => call(id, huge, huge));
    const steps = Array.from({ length: 300 }, () => [...step(text(huge), { type: 'tool-call' }), ...calls]).flat();
    const todos = ['todo/write', { todos: Array(99).fill({ content: huge, status: 'pending' }) }];
    const last = step({ type: 'reasoning', text: huge }, text(huge));
    const digest = digestOf(start(1), human(huge), human(huge), todos, ...steps, ...last, end());
    const summary = { ...digest.outline(), ...digest.summary() };
    const line = encode(summary);
    assert.ok(Buffer.byteLength(line) < MAX_LINE_BYTES);
    assert.ok(!line.includes('\uFFFD'));
    assert.deepEqual([summary.steps, summary.toolCalls, summary.history.length], [301, 1500, 100]);
  }
});

test('a child hears of each step once, and a new child of all', () => {
  const digest = digestOf(start(1), human('go'), ...call('a', '{"n":1}', 'one'), ...step(), ...call('b', '{}', 'two'), end());
  const [child, next] = [{}, {}];
  const results = (listener) => digest.outline(listener).job.steps.map(({ calls }) => calls[0].result);
  assert.deepEqual([results(child), results(child), results(next), results()], [['one', 'two'], [], ['one', 'two'], ['one', 'two']]);
});

test('no half of a word is left at a gap, where it could not be masked', () => {
  const secret = 'k7Qp'.repeat(10);
  const { requests } = digestOf(human(`${'word '.repeat(296)}${secret} ${'word '.repeat(99)}${secret}${' word'.repeat(296)}`)).outline();
  assert.ok(!requests[0].text.includes('k7Qp'));
});

test("a job's tokens count summaries, and an estimate for a stream that was cut", () => {
  const answer = ['assistant/message', { message: { content: [] }, usage: { inputTokens: 100, cacheReadTokens: 900, outputTokens: 10 } }];
  const tokens = (...events) => digestOf(start(1), human('go'), answer, ...events).outline().job.tokens;
  assert.equal(tokens(['assistant/attempt', { stream: [] }]), 1010);
  assert.equal(tokens(['assistant/attempt', { stream: [{ type: 'reasoning-chunks', texts: ['x'.repeat(300)] }] }]), 2110);
  assert.equal(tokens(['compaction/summary', { usage: { inputTokens: 500, outputTokens: 50 } }]), 1560);
});

test('what DSH rejects without asking, under full access or in a subagent, is no refusal by the user', () => {
  const log = logOf([start(1), human('go'), ['approval/decided', { id: 'a', outcome: 'rejected' }]]);
  const refused = [Digest.of(log), Digest.of(log, 'never'), Digest.of(log, 'ask', true)].map((digest) => digest.refused);
  assert.deepEqual(refused, [true, false, false]);
});

test('a history that is pruned counts as rewritten, though no summary is logged', () => {
  const [called, result] = call('c1', '{}', 'a long result');
  const pruned = [...result, { op: 'replace', start: 3, end: 3 }];
  assert.deepEqual([[], [pruned]].map((rest) => digestOf(start(1), human('go'), called, result, ...rest).rewrites), [0, 1]);
});

test("a forked subagent's job begins with its task, whoever is named as its sender", () => {
  const inherited = [start(1), human('Move the tables.'), end({ kind: 'aborted' }), ['session/end-seed', { inherited: true }]];
  for (const kind of ['user', 'agent-message']) {
    const own = [start(2), input({ kind }, 'Count the callers.'), input({ kind: 'agent-message' }, 'Hurry.')];
    const digest = Digest.of(logOf([...inherited, ...own]), undefined, true);
    assert.deepEqual([digest.outline().requests.at(-1).text, digest.stopped], ['Count the callers.', false]);
  }
});

test('a patch counts as an edit of each of its files', () => {
  const patch = '*** Begin Patch\n*** Add File: a.js\n+1\n+2\n*** Update File: b.js\n@@\n 0\n-1\n+2\n*** Delete File: c.js\n*** End Patch';
  const [asked, result] = call('c', JSON.stringify({ input: patch }), 'Done.');
  asked[1].name = 'apply_patch';
  const [{ calls }] = digestOf(start(1), human('go'), ...step(), asked, result, end()).outline().job.steps;
  assert.deepEqual(calls[0].edits.map(Object.values), [['a.js', 2, 0], ['b.js', 1, 1], ['c.js', 0, 0]]);
});
