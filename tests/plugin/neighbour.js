// Another plugin with an interest in the model's calls. It counts the streams that pass through it, as a meter would, and
// puts that count in the title that DSH asks it for at each prompt.
export const name = 'neighbour';

/** @param {any} ctx */
export function apply(ctx) {
  let streams = 0;
  ctx.on('llm/stream', async function* (/** @type {unknown} */ _request, /** @type {() => AsyncIterable<unknown>} */ next) {
    yield* next();
    streams += 1;
  });
  /** @param {{messages: {seq: number}[]}} request */
  const generate = ({ messages }) => ({ title: `Streams so far: ${streams}`, messageSeqs: messages.map(({ seq }) => seq) });
  ctx.inject(['sessionTitle'], (/** @type {any} */ scope) => void scope.sessionTitle.register({ id: name, automatic: 'all-prompts', generate }));
}
