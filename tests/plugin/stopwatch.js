// For the benchmarks: prints how long each step takes to its message, each turn from its last message until DSH is
// idle and free again, and the front of each hook in which the guard may wait for its child.
export const name = 'stopwatch';

const HOOKS = ['agent/pre-step', 'tools/pre-execute'];

/** @param {any} ctx */
export function apply(ctx) {
  let [stepStartedAt, lastMessageAt] = [0, 0];
  ctx.on(
    'session/event',
    (_session, event) => {
      if (event.type === 'step/start') stepStartedAt = performance.now();
      if (event.type !== 'assistant/message') return;
      lastMessageAt = performance.now();
      console.error(`step ${lastMessageAt - stepStartedAt}`);
    },
    { prepend: true },
  );
  /** @type {WeakMap<object, number>} */
  const enteredAt = new WeakMap();
  // This plugin needs no service and so loads before the guard, whose listeners then go in front of these.
  for (const hook of HOOKS) {
    const leave = (subject, next) => (console.error(`${hook} ${performance.now() - (enteredAt.get(subject) ?? NaN)}`), next());
    ctx.on(hook, leave, { prepend: true });
  }
  let isTiming = false;
  ctx.on('agent/status', ({ status }) => {
    // By now every plugin has loaded, so these go in front of the guard's.
    const enter = (subject, next) => (enteredAt.set(subject, performance.now()), next());
    if (!isTiming) for (const hook of HOOKS) ctx.on(hook, enter, { prepend: true });
    isTiming = true;
    // By then every other listener has run, and so has whatever they put off to a microtask.
    if (status === 'idle') setImmediate(() => console.error(`stopwatch ${performance.now() - lastMessageAt}`));
  });
}
