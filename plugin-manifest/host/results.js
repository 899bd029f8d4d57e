// What DSH's own tools say of a call in its result: a command's exit status, and the lines that an edit changed.

/** @import { FileChange } from './messages.js' */

const SHELLS = ['bash', 'pwsh'];
/** The shell's status for a command that was killed. */
const KILLED = 137;
const PATH_LENGTH = 500;

/**
 * @param {string} tool
 * @param {string} text
 * @returns {number | null} Null unless it is a command that has ended.
 */
export function exitOf(tool, text) {
  const end = text.slice(-1000);
  if (!SHELLS.includes(tool) || text.startsWith('started background job') || end.includes('; moved to background job ')) return null;
  if (/\[killed by signal: \w+\]\s*$/.test(end)) return KILLED;
  return Number(/\[exit code: (-?\d{1,10})\]\s*$/.exec(end)?.[1] ?? 0) | 0;
}

/**
 * @param {string} tool
 * @param {Record<string, any>} args
 * @param {{diffs?: {oldText?: string | null, newText?: string}[]} | undefined} meta
 * @returns {FileChange[]}
 */
export function editsOf(tool, args, meta) {
  if (tool === 'apply_patch') return editsInPatch(args.input);
  const isEditor = tool === 'str_replace_editor' && args.command !== 'view';
  if (tool !== 'write' && tool !== 'edit' && !isEditor) return [];
  const asked = { oldText: args.old_string ?? args.old_str, newText: args.content ?? args.new_string ?? args.new_str ?? args.file_text };
  /** @type {Map<string, number>} How many more of each line there are. */
  const gained = new Map();
  for (const { oldText, newText } of meta?.diffs?.length ? meta.diffs : [asked]) {
    for (const line of linesOf(oldText)) gained.set(line, (gained.get(line) ?? 0) - 1);
    for (const line of linesOf(newText)) gained.set(line, (gained.get(line) ?? 0) + 1);
  }
  const total = (/** @type {number} */ sign) => [...gained.values()].reduce((sum, count) => sum + Math.max(sign * count, 0), 0);
  return [{ path: String(args.file_path ?? args.path).slice(0, PATH_LENGTH), added: total(1), removed: total(-1) }];
}

/**
 * Of later hosts' tool, whose result leaves out the files that it has made.
 * @param {unknown} patch
 */
function editsInPatch(patch) {
  /** @type {FileChange[]} */
  const edits = [];
  for (const line of linesOf(patch)) {
    const [path, edit] = [/^\*\*\* (?:Add|Update|Delete) File: (.+)/.exec(line)?.[1], edits.at(-1)];
    if (path) edits.push({ path: path.trim().slice(0, PATH_LENGTH), added: 0, removed: 0 });
    else if (edit && line.startsWith('+')) edit.added += 1;
    else if (edit && line.startsWith('-')) edit.removed += 1;
  }
  return edits;
}

/** @param {unknown} text */
const linesOf = (text) => (typeof text === 'string' && text ? text.replace(/\n$/, '').split('\n') : []);
