// The browser half against a host that fails it. What it shows is tested in Chromium.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import vm from 'node:vm';

const SOURCE = readFileSync(new URL('../../plugin-manifest/client.js', import.meta.url), 'utf8');
const REACT = { Component: class {} };

function broken() {
  throw new Error('broken');
}

/** Loads the plugin in a page that has no DOM at all, and gives what it reported. */
function apply(require, ctx) {
  const errors = [];
  let plugin;
  const window = { __ModuleLoader__: { load: ({ factory }) => (plugin = factory(require)) } };
  vm.runInNewContext(SOURCE, { window, console: { error: (...words) => errors.push(words) } });
  plugin.apply(ctx);
  return errors;
}

test('a host without React, or whose every call throws, gets reports and no throw', () => {
  assert.equal(apply(broken, {}).length, 1);
  assert.ok(apply(() => REACT, new Proxy({}, { get: broken })).length > 0);
});

test('a slot that refuses its entry costs only that entry', () => {
  const filled = [];
  const register = ({ name }) => (name === 'sidebar.panellist' ? broken() : filled.push(name));
  apply(() => REACT, { effect: (setUp) => setUp(), slots: { inject: (_, add) => add(), register } });
  assert.deepEqual(filled, ['main', 'sidebar.footer.action', 'shell.overlay', 'settings.section', 'conversation.input.dock']);
});
