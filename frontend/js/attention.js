// The sessions that need the user, or that the guard is at work on: for DSH's chat bar and sidebar count, and for
// browser notifications. The guard words them.
import { follow } from './feed.js';

export { steady } from './steady.js';

/**
 * @typedef {Record<string, Record<string, string>>} Words The panel's own locale file.
 *
 * @typedef {object} Item
 * @property {number | null} id Null where the bar only shows the session's own mode.
 * @property {string} session
 * @property {string} title
 * @property {boolean} waits Whether it waits for the user.
 * @property {boolean} quiet It is counted, and has no bar.
 * @property {string} headline What went wrong.
 * @property {{ due: number, isRetry: boolean } | null} countdown By this browser's clock.
 * @property {string} detail
 * @property {{ label: string, text: string, step: number | null }[]} pending
 * @property {string[]} terms The finish line, and what is allowed.
 * @property {string[]} commands
 *
 * @typedef {{ id: string, session: string | null, title: string, body: string }} Told An event that `notifyOn` chose.
 *
 * @typedef {{ items: Item[], notifications: Told[], words: Words, connected: boolean }} Attention
 */

/** The settings page sets this. */
const NOTIFY_KEY = 'stall-guard:notify';
const RETRY_MS = 3000;
/** As `DEADLINE` in app/src/api.rs. */
const DEADLINE_MS = 35_000;

const language = () => (document.documentElement.lang.startsWith('zh') ? 'zh' : 'en');

/**
 * @param {string} path
 * @param {object} [args] Those of a server function.
 */
async function request(path, args) {
  const post = args && { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(args) };
  const response = await fetch(new URL(path, import.meta.url), { ...post, signal: AbortSignal.timeout(DEADLINE_MS) });
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response.json();
}

/**
 * @param {string} text
 * @param {Record<string, unknown>} values
 */
const fill = (text, values) => text.replace(/\{\{ (\w+) \}\}/g, (_, name) => String(values[name]));

/**
 * Carries out one of an item's commands.
 * @param {string} command
 * @param {Item} item
 * @param {Words} words
 * @param {number} [step] The held step to allow.
 * @returns {Promise<string | null>} Why it failed, if it did.
 */
export function run(command, { id, session }, words, step) {
  return request('../api/bar_command', { lang: language(), command, step, id, session }).catch(() => words.error.unreachable);
}

/**
 * How long an item's countdown has left, and whatever else there is to say.
 * @param {Item} item
 * @param {Words} words
 */
export function wordDetail({ countdown, detail }, words) {
  if (!countdown) return detail;
  const seconds = Math.max(0, Math.ceil((countdown.due - Date.now()) / 1000));
  const time = new Date(countdown.due).toTimeString().slice(0, 8);
  return `${fill(words.status[countdown.isRetry ? 'retry_at' : 'countdown'], { seconds, time })} ${detail}`.trim();
}

/** @type {Map<string, Words>} */
const locales = new Map();

/** @returns {Promise<Attention>} */
async function load() {
  const lang = language();
  const words = locales.get(lang) ?? (await request(`${lang}.json`));
  locales.set(lang, words);
  /** @type {{ now: number, items: Item[], notifications: Told[] }} */
  const { now, items, notifications } = await request('../api/bars', { lang });
  for (const { countdown } of items) if (countdown) countdown.due += Date.now() - now;
  return { items, notifications, words, connected: true };
}

function wantsNotifications() {
  return globalThis.Notification?.permission === 'granted' && localStorage.getItem(NOTIFY_KEY) === 'on';
}

/**
 * @param {Attention} before
 * @param {Attention} after
 * @param {(session: string) => void} open
 */
function notify(before, after, open) {
  if (!wantsNotifications()) return;
  const known = new Set(before.notifications.map(({ id }) => id));
  for (const { id, session, title, body } of after.notifications.filter((told) => !known.has(told.id))) {
    // Every tab raises it; the tag makes them one.
    new Notification(title, { body, tag: `stall-guard-${id}` }).onclick = () => {
      window.focus();
      if (session) open(session);
    };
  }
}

/**
 * Keeps the rows current, and raises a notification for each new event.
 * @param {(attention: Attention) => void} listener
 * @param {(session: string) => void} open Shows a session whose notification was clicked.
 * @returns {{ refresh: () => void, stop: () => void }}
 */
export function watch(listener, open) {
  /** @type {Attention | undefined} */
  let last;
  let [busy, stale, connected] = [false, false, false];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let retry;

  // One request at a time, so that an old answer never replaces a newer one.
  const refresh = async () => {
    stale = true;
    if (busy || !connected) return;
    [busy, stale] = [true, false];
    clearTimeout(retry);
    try {
      const before = last;
      last = { ...(await load()), connected };
      listener(last);
      if (before) notify(before, last, open);
    } catch {
      retry = setTimeout(refresh, RETRY_MS);
    }
    busy = false;
    if (stale) void refresh();
  };

  const unfollow = follow((now) => {
    connected = now;
    if (connected) void refresh();
    else if (last) listener({ ...last, connected });
  });
  return {
    refresh: () => void refresh(),
    stop: () => {
      connected = false;
      unfollow();
    },
  };
}

/** For a page that shows the rows by itself. */
export function notifyOnly() {
  const ignore = () => {};
  watch(ignore, ignore);
}
