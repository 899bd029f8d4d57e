import assert from 'node:assert/strict';
import { getEventListeners } from 'node:events';
import { test } from 'node:test';
import { setImmediate } from 'node:timers/promises';

import { Beat } from '../../plugin-manifest/host/beat.js';
import { WatchedStream } from '../../plugin-manifest/host/stream.js';

const delta = (text) => ({ type: 'text-delta', text });

/** The batches that the child is told, for a model that takes `millis` over each chunk. */
async function told(timers, chunks, millis) {
  const batches = [];
  const stream = new WatchedStream(new Beat(), (batch) => batches.push(batch), () => 2);
  const passed = await Array.fromAsync(stream.run(async function* () {
    for (const chunk of chunks) {
      yield chunk;
      timers.tick(millis);
      if (millis > 0) await setImmediate();
    }
  }));
  assert.deepEqual(passed, chunks);
  return batches;
}

test('a fast stream is told in batches, and a slow one that keeps coming is never silent', async ({ mock: { timers } }) => {
  timers.enable({ apis: ['setInterval'] });
  const lengths = async (chunks, millis) => (await told(timers, Array(chunks).fill(delta('ten letter')), millis)).map(({ text }) => text.length);
  assert.deepEqual((await lengths(240, 3)).slice(0, 2), [840, 830], 'at each tick');
  assert.deepEqual(await lengths(700, 1), [1030, 1480, 2500], 'once in each tick, and not after the end');
  assert.deepEqual(await lengths(10_000, 0), [65_540], 'what comes in one turn of the event loop');
  const slow = await told(timers, Array(9).fill({ type: 'tool-call-delta', argumentsDelta: 'x' }), 1500);
  assert.deepEqual(slow.map(({ silentSeconds }) => silentSeconds), Array(9).fill(0));
});

test('streams side by side are told together, and one that has ended is told no more', async ({ mock: { timers } }) => {
  timers.enable({ apis: ['setInterval'] });
  const [beat, heard] = [new Beat(), []];
  const open = (length) => new WatchedStream(beat, ({ text }) => heard.push(text.length), () => 0).run(async function* () {
    for (;;) yield delta('x'.repeat(length));
  })[Symbol.asyncIterator]();
  const [slow, fast] = [open(10), open(2000)];
  const readBoth = async () => {
    await Promise.all([slow.next(), fast.next()]);
    await setImmediate();
    return heard.splice(0);
  };
  assert.deepEqual(await readBoth(), [10, 2000]);
  assert.deepEqual(await readBoth(), [], 'once in each tick');
  await fast.return();
  timers.tick(500);
  assert.deepEqual(heard, [10]);
  await slow.return();
});

test('blanks do not keep a stream alive, and a word after a silence is told at once', async ({ mock: { timers } }) => {
  timers.enable({ apis: ['setInterval'] });
  const batches = await told(timers, [delta('The'), ...Array(6).fill(delta(' ')), delta('end')], 500);
  assert.deepEqual(batches.map(({ silentSeconds }) => silentSeconds), [0, 2, 3, 0]);
});

test('the model is closed once, whether it is cut, fails or is left', async () => {
  const play = async (act) => {
    const [stream, seen] = [new WatchedStream(new Beat(), () => {}, () => 0), []];
    const model = async function* (signal) {
      try {
        yield delta('The');
        if (act === 'fail' || signal.aborted && act === 'cut and throw') throw new Error('gone');
        yield delta(' end');
      } finally {
        seen.push('closed');
      }
    };
    try {
      for await (const { text, reason } of stream.run(model)) {
        seen.push(text ?? reason.failure.message);
        if (act.startsWith('cut')) stream.cut('too slow');
        if (act === 'leave') break;
      }
    } catch (error) {
      seen.push(error.message);
    }
    assert.ok(stream.isOver);
    return seen;
  };
  assert.deepEqual(await play('read'), ['The', ' end', 'closed']);
  assert.deepEqual(await play('leave'), ['The', 'closed']);
  assert.deepEqual(await play('fail'), ['The', 'closed', 'gone']);
  for (const act of ['cut', 'cut and throw']) assert.deepEqual(await play(act), ['The', 'closed', 'too slow']);
});

test('the turn’s signal stops the model, and keeps no listener of a stream that has ended', async () => {
  const reasons = async (turn) => {
    const model = async function* (signal) {
      yield delta(`${signal.reason}`);
      turn.abort('stopped');
      yield delta(`${signal.reason}`);
    };
    const chunks = await Array.fromAsync(new WatchedStream(new Beat(), () => {}, () => 0).run(model, turn.signal));
    assert.deepEqual(getEventListeners(turn.signal, 'abort'), []);
    return chunks.map(({ text }) => text);
  };
  const turn = new AbortController();
  assert.deepEqual(await reasons(turn), ['undefined', 'stopped']);
  assert.deepEqual(await reasons(turn), ['stopped', 'stopped']);
});
