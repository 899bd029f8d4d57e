import assert from 'node:assert/strict';
import { test } from 'node:test';

import { isSameSite } from '../../plugin-manifest/host/access.js';

test('a host with no login admits only its own site', () => {
  const trusted = ['Desk.test', 'lab.test:8080'];
  for (const [headers, expected] of [
    [{ host: '127.0.0.1:3080' }, true],
    [{ host: '[::1]:3080', origin: 'http://[::1]:3080' }, true],
    [{ host: 'desk.test:9' }, true],
    [{ host: 'lab.test:8080' }, true],
    [{ host: 'lab.test:9' }, false],
    [{}, false],
    [{ host: '127.0.0.1.other.test' }, false],
    [{ host: 'localhost:3080', origin: 'http://localhost:9' }, false],
    [{ host: 'localhost:3080', origin: 'null' }, false],
    [{ host: 'localhost:3080', 'sec-fetch-site': 'cross-site' }, false],
  ]) {
    assert.equal(isSameSite(headers, trusted), expected, JSON.stringify(headers));
  }
});
