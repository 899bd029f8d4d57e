// A step's output, as the closing message that it may turn out to be.
import { tail, wholeHead, wholeTail } from './clip.js';

/** @import { Closing } from './messages.js' */
/** @import { Usage } from './tally.js' */

const CLOSING_LENGTH = 32_000;
const REASONING_LENGTH = 4000;

const ATTACHMENTS = ['image', 'file'];
const KNOWN_BLOCKS = ['text', 'reasoning', 'tool-call', ...ATTACHMENTS];

/**
 * @param {unknown} content A message's blocks.
 * @param {string} [type]
 * @returns {string}
 */
export function textOf(content, type = 'text') {
  if (!Array.isArray(content)) return '';
  return content.flatMap((block) => (block?.type === type ? [block.text] : [])).join('\n');
}

/**
 * @param {string} text
 * @returns {Closing}
 */
export function closingOfText(text) {
  const isClipped = text.length > CLOSING_LENGTH;
  return {
    text: isClipped ? wholeTail(text, CLOSING_LENGTH / 2) : text,
    head: isClipped ? wholeHead(text, CLOSING_LENGTH / 2) : null,
    reasoning: '',
    hasAttachment: false,
    hasUnknownBlock: false,
    madeCall: false,
    finishedForCall: false,
    usageMissing: false,
  };
}

/**
 * @param {{message: {content: {type: string}[]}, usage?: {outputTokens?: number}}} data Of `assistant/message`.
 * @param {string | undefined} finish The provider's reason to stop.
 * @returns {Closing}
 */
export function closingOfMessage({ message: { content }, usage }, finish) {
  const madeCall = content.some((block) => block.type === 'tool-call');
  return {
    ...closingOfText(textOf(content)),
    reasoning: tail(textOf(content, 'reasoning'), REASONING_LENGTH),
    hasAttachment: content.some((block) => ATTACHMENTS.includes(block.type)),
    hasUnknownBlock: content.some((block) => !KNOWN_BLOCKS.includes(block.type)),
    madeCall,
    finishedForCall: finish === 'tool-calls' && !madeCall,
    usageMissing: !usage?.outputTokens,
  };
}

/**
 * What one try at a step streamed. Newer hosts log it whole, as records; the oldest log each chunk.
 */
export class Attempt {
  text = '';
  /** Of text and reasoning together. */
  length = 0;
  /** @type {string | undefined} */
  finish;
  /** @type {Usage | undefined} */
  usage;

  /** @param {any[] | undefined} records */
  static of(records = []) {
    const attempt = new Attempt();
    attempt.text = records.flatMap((record) => (record.type === 'text-chunks' ? record.texts : [])).join('');
    for (const { texts = [] } of records) for (const text of texts) attempt.length += text.length;
    attempt.usage = records.findLast((record) => record.chunk?.type === 'usage')?.chunk.usage;
    attempt.finish = records.findLast((record) => record.chunk?.type === 'finish')?.chunk.reason?.kind;
    return attempt;
  }

  /** @param {any} chunk */
  add(chunk) {
    // A chunk after the finish belongs to a retry.
    if (this.finish) Object.assign(this, new Attempt());
    this.length += chunk.text?.length ?? 0;
    if (chunk.type === 'usage') this.usage = chunk.usage;
    if (chunk.type === 'text-delta') this.text += chunk.text;
    if (chunk.type === 'finish') this.finish = chunk.reason?.kind;
  }
}
