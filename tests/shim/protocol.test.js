import assert from 'node:assert/strict';
import { test } from 'node:test';

import { MAX_LINE_BYTES, decode, encode, lineReader } from '../../plugin-manifest/host/protocol.js';

test('a line that is not of the protocol is no message', () => {
  const lines = ['{', 'null', '7', '{"type":7}'];
  for (const line of lines) assert.equal(decode(line), undefined, line);
});

test('what JSON cannot carry to the child is replaced, not dropped', () => {
  assert.deepEqual(JSON.parse(encode({ type: 'init', config: { rounds: Infinity } })).config, { rounds: 'Infinity' });
  for (const text of ['a\uD83D', '\uDE00a', '😀\uDE00\uD83D', '\\\uD83D', '\\ud83d', '\\\\ud83d\uD83D']) {
    assert.deepEqual(JSON.parse(encode({ [text]: text })), { [text.toWellFormed()]: text.toWellFormed() });
  }
});

test('lines are whole however the chunks fall, and one that is too long costs itself alone', () => {
  const lines = [];
  const read = lineReader((line) => lines.push(line));
  for (const byte of Buffer.from('继续😀\nnext\n')) read(Buffer.of(byte));
  read(Buffer.alloc(MAX_LINE_BYTES, 'x'));
  read(Buffer.from('x\nafter\npartial'));
  assert.deepEqual(lines, ['继续😀', 'next', undefined, 'after']);
});
