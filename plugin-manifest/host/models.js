// The model catalog and the judge's calls, through DSH's own providers and credentials.
import { randomUUID } from 'node:crypto';

import { head } from './clip.js';
import { partsOf } from './dsh.js';
import { describe, guarded, say } from './report.js';

/** @import { Child } from './child.js' */
/** @import { Context } from './dsh.js' */
/** @import { Completed, Failure, FromChild, HostModel as Model } from './messages.js' */

/** @typedef {Extract<FromChild, {type: 'complete'}>} Complete */

/** A verdict is one line. This leaves room for a model that thinks aloud first. */
const REPLY_LENGTH = 200_000;
const FAILURE_LENGTH = 1000;

/** @param {unknown} value */
const count = (value) => Math.min(Math.max(Math.round(Number(value)) || 0, 0), 2 ** 31);

/**
 * @param {any} failure What DSH finished a call with, or threw.
 * @returns {Failure}
 */
export function failureOf(failure) {
  return {
    code: String(failure?.code ?? 'UNKNOWN'),
    message: head(String(failure?.message ?? failure), FAILURE_LENGTH),
    status: Math.min(count(failure?.status), 999) || null,
    retryAfterMs: count(failure?.providerRetryAfterMs) || null,
  };
}

export class Models {
  #ctx;
  #child;
  /** @type {Map<number, AbortController>} */
  #calls = new Map();

  /**
   * @param {Context} ctx
   * @param {Pick<Child, 'send'>} child
   */
  constructor(ctx, child) {
    this.#ctx = ctx;
    this.#child = child;
    ctx.on('llm/adapters-updated', guarded(() => child.send({ type: 'models_changed' })));
  }

  /** @param {number} id */
  list(id) {
    return this.#answer(id, async () => {
      /** @type {{id: string}[]} */
      const providers = this.#ctx.llm.listProviders();
      return (await Promise.all(providers.map((provider) => this.#modelsOf(provider.id)))).flat();
    });
  }

  /** @param {Complete} request */
  complete(request) {
    return this.#answer(request.id, async (signal) => {
      /** @type {Completed} */
      const result = { text: '', cutShort: true, inputTokens: 0, outputTokens: 0, failure: null };
      await this.#stream(request, signal, result).catch((error) => (result.failure = failureOf(error)));
      return result;
    });
  }

  /**
   * A request to a route that DSH lacks would end the turn, and lose the messages of its step.
   * @param {string} route In any letter case.
   * @returns {Promise<string | undefined>} The route as DSH spells it, if DSH has it.
   */
  async find(route) {
    const { llm } = this.#ctx;
    /** @type {(known: {id: string}[], id: string) => string} */
    const spelling = (known, id) => (known.find((it) => it.id === id) ?? known.find((it) => it.id.toLowerCase() === id.toLowerCase()))?.id ?? id;
    try {
      const provider = spelling(llm.listProviders(), partsOf(route).provider);
      const model = spelling(await llm.listModels(provider), partsOf(route).model);
      await llm.resolveModelInfo(provider, model);
      return `${provider}/${model}`;
    } catch {
      return undefined;
    }
  }

  /** @param {number} id */
  abort(id) {
    this.#calls.get(id)?.abort();
    this.#calls.delete(id);
  }

  /** The next child counts its ids from the start, and must not get this one's answers. */
  abortAll() {
    for (const id of this.#calls.keys()) this.abort(id);
  }

  /**
   * @param {number} id
   * @param {(signal: AbortSignal) => Promise<Model[] | Completed>} work
   */
  async #answer(id, work) {
    const call = new AbortController();
    this.#calls.set(id, call);
    const result = await work(call.signal);
    if (call.signal.aborted) return;
    this.abort(id);
    this.#child.send({ type: 'reply', id, result });
  }

  /**
   * One provider that fails does not hide the others.
   * @param {string} provider
   * @returns {Promise<Model[]>}
   */
  async #modelsOf(provider) {
    try {
      /** @type {{id: string, name?: string}[]} */
      const models = await this.#ctx.llm.listModels(provider);
      return await Promise.all(
        models.map(async ({ id, name }) => ({ provider, id, name: name ?? id, efforts: await this.#efforts(provider, id) })),
      );
    } catch (error) {
      say(`the models of ${provider} cannot be listed: ${describe(error)}`);
      return [];
    }
  }

  /**
   * @param {string} provider
   * @param {string} model
   * @returns {Promise<string[]>}
   */
  async #efforts(provider, model) {
    try {
      const { reasoning } = await this.#ctx.llm.resolveModelInfo(provider, model);
      return reasoning?.efforts.map((/** @type {{id: string}} */ effort) => effort.id) ?? [];
    } catch {
      // A call to an unknown model fails by itself, with a better message.
      return [];
    }
  }

  /**
   * @param {Complete} request
   * @param {AbortSignal} signal
   * @param {Completed} result Filled in as the chunks come.
   */
  async #stream({ provider, model, reasoningEffort, system, prompt }, signal, result) {
    // DSH refuses a call with an effort that the model does not offer.
    const offered = (await this.#efforts(provider, model)).find((id) => id.toLowerCase() === reasoningEffort.toLowerCase());
    const messages = [{ id: randomUUID(), role: 'user', content: [{ type: 'text', text: prompt }], source: { kind: 'user' } }];
    const effort = offered ? { reasoningEffort: offered } : {};
    // Some gateways refuse a call that names no session.
    for await (const chunk of this.#ctx.llm.stream({ provider, model, ...effort, system, messages, sessionId: randomUUID(), signal })) {
      if (chunk.type === 'text-delta') {
        result.text += chunk.text;
        if (result.text.length > REPLY_LENGTH) return void (result.text = head(result.text, REPLY_LENGTH));
      } else if (chunk.type === 'usage') {
        const { inputTokens, cacheReadTokens, cacheWriteTokens, outputTokens } = chunk.usage;
        result.inputTokens = count(count(inputTokens) + count(cacheReadTokens) + count(cacheWriteTokens));
        result.outputTokens = count(outputTokens);
      } else if (chunk.type === 'finish') {
        result.cutShort = chunk.reason.kind !== 'stop';
        result.failure = chunk.reason.failure ? failureOf(chunk.reason.failure) : null;
      }
    }
  }
}
