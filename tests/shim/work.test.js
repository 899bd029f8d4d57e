import assert from 'node:assert/strict';
import { test } from 'node:test';

import { BackgroundWork } from '../../plugin-manifest/host/work.js';

test('a one-time schedule is work of the session that it will wake, in any shape', async () => {
  const schedules = [
    { id: 'old', sessionId: 's' },
    { id: 'new', target: { kind: 'session', sessionId: 's' }, involvedSessionIds: ['other', 's'] },
    { id: 'elsewhere', target: { kind: 'new' }, involvedSessionIds: ['s'] },
    { id: 'recurring', kind: 'rrule', rrule: 'RRULE:FREQ=DAILY;COUNT=10', target: { kind: 'session', sessionId: 's' } },
    { id: 'once', kind: 'rrule', rrule: 'RRULE:FREQ=DAILY;COUNT=1', target: { kind: 'session', sessionId: 's' } },
    { id: 'paused', status: 'paused', sessionId: 's' },
  ];
  const catalog = async () => schedules.map((schedule) => ({ kind: 'after', status: 'active', title: '', ...schedule }));
  const scope = { on() {}, get: () => ({ catalog }) };
  const inject = ([name], use) => name === 'schedule' && use(scope);
  const work = new BackgroundWork({ on() {}, get() {}, inject, agents: { list: () => [] } });
  await new Promise((resolve) => work.onChange(resolve));
  assert.deepEqual(work.of({ session: { id: 's' } }).map(({ id }) => id), ['old', 'new', 'once']);
});
