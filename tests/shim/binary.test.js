import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { locate } from '../../plugin-manifest/host/binary.js';

/** Gives what `locate` picks for a platform among `files`. */
function packageOf(t, files) {
  const bin = fs.mkdtempSync(path.join(os.tmpdir(), '断流 guard-'));
  t.after(() => fs.rmSync(bin, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(bin, name)), { recursive: true });
    fs.writeFileSync(path.join(bin, name), text);
  }
  return (platform, arch) => path.relative(bin, locate({ platform, arch }, pathToFileURL(`${bin}/`))).replaceAll('\\', '/');
}

test('each machine gets its own binary out of the universal package', (t) => {
  const [mac, windows] = ['darwin-arm64/dsh-stall-guard', 'win32-x64/dsh-stall-guard.exe'];
  const pick = packageOf(t, { 'dsh-stall-guard': '', [mac]: '', [windows]: '' });
  assert.deepEqual([pick('darwin', 'arm64'), pick('win32', 'x64'), pick('win32', 'arm64')], [mac, windows, windows]);
  assert.throws(() => pick('linux', 'riscv64'), /is for darwin-arm64, win32-x64, and this machine is linux-riscv64/);
});

test('a package for one platform serves no other', (t) => {
  const pick = packageOf(t, { 'dsh-stall-guard': '', 'platform.json': '{"platform":"linux","arch":"x64"}' });
  assert.equal(pick('linux', 'x64'), 'dsh-stall-guard');
  assert.throws(() => pick('darwin', 'x64'), /is for linux-x64, and this machine is darwin-x64/);
});

test('the package from npm names the dependency that it lacks', (t) => {
  const pick = packageOf(t, { 'dsh-stall-guard.js': '' });
  assert.throws(() => pick('win32', 'arm64'), /the package dsh-stall-guard-win32-x64 was not installed/);
});
