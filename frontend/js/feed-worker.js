// The SharedWorker that holds the browser's one connection to the feed, and passes on what it says.
import { connect } from './feed.js';

/** @type {Set<MessagePort>} */
const pages = new Set();
/** @type {boolean | undefined} */
let connected;

connect((now) => {
  connected = now;
  for (const page of pages) page.postMessage(now);
});

addEventListener('connect', (event) => {
  const [page] = /** @type {MessageEvent} */ (event).ports;
  pages.add(page);
  page.onmessage = () => pages.delete(page);
  if (connected !== undefined) page.postMessage(connected);
});
