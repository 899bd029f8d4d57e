// The live feed. A browser allows six connections to a host, so all tabs and frames share one, in a SharedWorker.

/** @typedef {(connected: boolean) => void} Listener Gets `true` on connecting and after each change. */

const FIRST_RETRY_MS = 250;
const LAST_RETRY_MS = 4000;

/**
 * Holds a stream open. `EventSource` gives up for good on an HTTP error, such as the 503 while the guard restarts.
 * @param {Listener} listener
 * @returns {() => void} Closes it.
 */
export function connect(listener) {
  let wait = FIRST_RETRY_MS;
  /** @type {EventSource} */
  let source;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let retry;
  const open = () => {
    source = new EventSource(new URL('../events', import.meta.url));
    source.onmessage = () => {
      wait = FIRST_RETRY_MS;
      listener(true);
    };
    source.onerror = () => {
      source.close();
      retry = setTimeout(open, wait);
      wait = Math.min(wait * 2, LAST_RETRY_MS);
      listener(false);
    };
  };
  open();
  return () => {
    clearTimeout(retry);
    source.close();
  };
}

/**
 * @param {Listener} listener
 * @returns {() => void}
 */
function throughWorker(listener) {
  /** @type {() => void} */
  let leave;
  const join = () => {
    const worker = new SharedWorker(new URL('feed-worker.js', import.meta.url), { type: 'module' });
    worker.port.onmessage = (event) => listener(event.data);
    leave = () => worker.port.postMessage('leave');
    // The worker's script comes from the guard too, which may be down just now.
    worker.onerror = () => {
      const retry = setTimeout(join, LAST_RETRY_MS);
      leave = () => clearTimeout(retry);
      listener(false);
    };
  };
  join();
  return () => leave();
}

/**
 * Without a SharedWorker, only pages that are on screen hold a connection.
 * @param {Listener} listener
 * @returns {() => void}
 */
function whileVisible(listener) {
  /** @type {(() => void) | undefined} */
  let close;
  const update = () => {
    close?.();
    close = document.hidden ? undefined : connect(listener);
  };
  document.addEventListener('visibilitychange', update);
  update();
  return () => {
    document.removeEventListener('visibilitychange', update);
    close?.();
  };
}

/**
 * Follows the feed for as long as this page is shown.
 * @param {Listener} listener
 * @returns {() => void} Stops following.
 */
export function follow(listener) {
  const start = () => {
    try {
      return throughWorker(listener);
    } catch {
      return whileVisible(listener);
    }
  };
  let stop = start();
  const following = new AbortController();
  const { signal } = following;
  addEventListener('pagehide', () => stop(), { signal });
  addEventListener('pageshow', (event) => void (event.persisted && (stop = start())), { signal });
  return () => {
    following.abort();
    stop();
  };
}
