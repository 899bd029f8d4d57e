// The rows that need the user, in words: for DSH's chat bar and sidebar count, and for browser notifications.
import { follow } from './feed.js';

/**
 * @typedef {Record<string, Record<string, string>>} Words The panel's own locale file.
 * @typedef {{ held?: string, scheduled?: { by: string, due: number } }} Status
 * @typedef {{ session: string, title: string, symptom: string, status: Status }} WireRecord
 * @typedef {{ id: number, sessionPaused: boolean, record: WireRecord }} Row
 *
 * @typedef {object} Item
 * @property {number} id
 * @property {string} session
 * @property {string} title
 * @property {string} symptom What went wrong.
 * @property {string} [hold] Why it waits, unless it counts down.
 * @property {number} [due] When the resume is sent, by this browser's clock.
 * @property {boolean} isRetry Whether it counts down because of an outage.
 * @property {boolean} paused
 *
 * @typedef {{ items: Item[], words: Words, connected: boolean }} Attention
 */

/** The settings page sets this. */
const NOTIFY_KEY = 'stall-guard:notify';
const RETRY_MS = 3000;

/**
 * Calls a server function. A refusal is thrown as the `PanelError` that came back.
 * @param {string} name
 * @param {object} [args]
 */
export async function call(name, args = {}) {
  const response = await fetch(new URL(`../api/${name}`, import.meta.url), {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(args),
  });
  const answer = await response.json();
  if (!response.ok) throw answer;
  return answer;
}

/**
 * @param {unknown} error What `call` threw.
 * @param {Words} words
 */
export function wordError(error, words) {
  const [kind, detail] = typeof error === 'string' ? [error] : (Object.entries(error ?? {})[0] ?? []);
  return (words.error[kind ?? ''] ?? words.error.unreachable).replace('{detail}', () => String(detail));
}

/**
 * Why an item waits, or how long its countdown has left.
 * @param {Item} item
 * @param {Words} words
 */
export function wordReason({ hold, due = 0, isRetry }, words) {
  if (hold) return hold;
  const seconds = Math.max(0, Math.ceil((due - Date.now()) / 1000));
  const time = new Date(due).toTimeString().slice(0, 8);
  return words.status[isRetry ? 'retry_at' : 'countdown'].replace('{seconds}', String(seconds)).replace('{time}', time);
}

/** @type {Map<string, Words>} */
const locales = new Map();

/** @returns {Promise<Words>} */
async function currentWords() {
  const lang = document.documentElement.lang.startsWith('zh') ? 'zh' : 'en';
  const words = locales.get(lang) ?? (await (await fetch(new URL(`${lang}.json`, import.meta.url))).json());
  locales.set(lang, words);
  return words;
}

/** @returns {Promise<Attention>} */
async function load() {
  /** @type {[Row[], Words]} */
  const [rows, words] = await Promise.all([call('attention'), currentWords()]);
  const countsDown = rows.some((row) => row.record.status.scheduled);
  const skew = countsDown ? (await call('overview')).now - Date.now() : 0;
  const items = rows.map(({ id, sessionPaused, record: { session, title, symptom, status } }) => ({
    id,
    session,
    title: title || words.row.untitled,
    symptom: words.symptom[symptom],
    hold: status.held && words.hold[status.held],
    due: status.scheduled && status.scheduled.due - skew,
    isRetry: status.scheduled?.by === 'outage',
    paused: sessionPaused,
  }));
  return { items, words, connected: true };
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
  const known = new Set(before.items.filter((item) => item.hold).map((item) => item.id));
  for (const item of after.items.filter(({ hold, id }) => hold && !known.has(id))) {
    // Every tab raises it; the tag makes them one.
    const options = { body: `${item.symptom} · ${item.hold}`, tag: `stall-guard-${item.id}` };
    new Notification(`${after.words.app.name} · ${item.title}`, options).onclick = () => {
      window.focus();
      open(item.session);
    };
  }
}

/**
 * Keeps the rows current, and raises a notification for each that starts to wait.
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
