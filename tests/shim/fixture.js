import fs from 'node:fs';

/** The messages of one direction of the protocol, which the child's tests read too. */
export function fixture(direction) {
  const text = fs.readFileSync(new URL(`../fixtures/protocol/${direction}.jsonl`, import.meta.url), 'utf8');
  return text.trim().split('\n').map((line) => JSON.parse(line));
}
