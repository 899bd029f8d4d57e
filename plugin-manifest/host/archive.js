// The sessions that the user has archived. DSH runs no step in them.
import { guarded } from './report.js';

/** @import { Child } from './child.js' */
/** @import { Context } from './dsh.js' */

export class Archive {
  #child;
  /** @type {{archivedSessionIds?: string[]} | undefined} */
  #registry;
  /** @type {Set<string>} */
  #told = new Set();

  /**
   * @param {Context} ctx
   * @param {Pick<Child, 'send'>} child
   */
  constructor(ctx, child) {
    this.#child = child;
    ctx.inject(
      ['workspaceRegistry'],
      guarded((scope) => {
        this.#registry = scope.get('workspaceRegistry');
        // The registry takes a change over a moment after its storage has announced it.
        scope.on('domain/changed', () => setImmediate(guarded(() => this.#tellNews())));
        this.#tellNews();
      }),
    );
  }

  /** @param {string} session */
  has(session) {
    return this.#registry?.archivedSessionIds?.includes(session) ?? false;
  }

  /** Tells a new child of all of them. */
  repeat() {
    this.#told.clear();
    this.#tellNews();
  }

  #tellNews() {
    const all = this.#registry?.archivedSessionIds ?? [];
    const sessions = all.filter((session) => !this.#told.has(session));
    for (const session of this.#told) if (!all.includes(session)) this.#child.send({ type: 'unarchived', session });
    this.#told = new Set(all);
    if (sessions.length > 0) this.#child.send({ type: 'archived', sessions });
  }
}
