// A stand-in for the DSH after 0.2.1-rc.2, made by patching that host's agents as its upgrade guide describes: a model is
// chosen through `agent.model`, the choice is logged, a step keeps it for all its retries, and `agent/request` may not
// change it.
export const name = 'fixed-steps';
export const inject = ['agents', 'agentDefaultModel'];

/** @param {any} selection */
const routeOf = ({ provider, model }) => `${provider}/${model}`;

/** @param {any} ctx */
export function apply(ctx) {
  /** @type {WeakMap<object, object>} */
  const fixed = new WeakMap();

  /** @param {any} session */
  function current(session) {
    let [unused, used] = [undefined, undefined];
    for (const { type, data } of session.snapshotEvents()) {
      if (type === 'model/selection') unused = data;
      if (type !== 'request/header') continue;
      used = data.header.config;
      if (unused && routeOf(unused) === routeOf(used)) unused = undefined;
    }
    const { provider, model } = unused ?? used ?? ctx.agentDefaultModel.currentSelection();
    return { provider, model };
  }

  /** @param {{agent: any}} created */
  function patch({ agent }) {
    const { session, inbox, dispatch } = agent;
    const [claim, waterfall] = [inbox.claim.bind(inbox), dispatch.waterfall.bind(dispatch)];
    agent.model = { current: () => current(session), select: (selection) => void session.append('model/selection', selection) };
    inbox.claim = (...position) => {
      const claimed = claim(...position);
      fixed.set(session, current(session));
      return claimed;
    };
    dispatch.waterfall = async (event, ...rest) => {
      const result = await waterfall(event, ...rest);
      if (event === 'agent/request' && routeOf(result) !== routeOf(fixed.get(session))) throw new Error('the step has its model');
      return result;
    };
  }

  ctx.on('agent/created', patch, { prepend: true });
  // Outside the host's own listener, which it overrules, and inside those that a plugin prepends.
  ctx.on('agent/request', async ({ agent }, next) => ({ ...(await next()), ...fixed.get(agent.session) }));
}
