// The browser half: puts the panel into DSH's sidebar and Settings, and a bar above the composer.
// A throw here would replace DSH's whole UI with a failure page, so every way in from DSH is guarded.
(() => {
  /**
   * @typedef {typeof import('../frontend/js/attention.js')} AttentionModule
   * @typedef {import('../frontend/js/attention.js').Attention} Attention
   * @typedef {import('../frontend/js/attention.js').Item} Item
   * @typedef {import('react').ReactNode} Node
   *
   * @typedef {object} Context What we use of DSH's.
   * @property {(setUp: () => unknown) => void} effect
   * @property {(service: string) => any} get
   * @property {{ inject(slot: string, add: () => unknown): unknown, register(entry: object, view: unknown): () => void }} slots
   * @property {{ open?(session: string): unknown, list?: { getSnapshot(): any, subscribe(listener: () => void): () => void } }} sessions
   */

  const ID = 'stall-guard';
  const COMPOSER = '[contenteditable=true], textarea';
  const RELOAD_MS = 2000;
  // Relative, for a DSH that is served under a sub-path.
  const url = (/** @type {string} */ path) => new URL(`${ID}/${path}`, document.baseURI).href;
  const lang = () => document.documentElement.lang;
  const isChinese = () => lang().startsWith('zh');
  const name = () => (isChinese() ? '断流守卫' : 'Stall Guard');
  const theme = () => (document.body.hasAttribute('data-ds-dark-theme') ? 'dark' : 'light');
  const report = (/** @type {unknown} */ error) => console.error('[stall-guard]', error);

  const STYLE = `
    .stall-guard-frame { display: block; flex: 1; width: 100%; height: 100%; min-height: 0; border: 0; }
    .stall-guard-frame[hidden] { display: none; }
    .stall-guard-down { margin: 48px 16px; color: var(--dsw-alias-label-secondary); font: var(--dsw-font-xs-13); text-align: center; }
    @media (max-width: 640px) {
      /* DSH's Settings keep their navigation beside a section, which leaves a phone no room for a form. */
      [role="dialog"]:has(> nav):has(.stall-guard-frame) { flex-direction: column; max-width: calc(100vw - 16px); }
      [role="dialog"]:has(.stall-guard-frame) > nav { width: auto; padding-top: 12px; gap: 8px; }
      [role="dialog"]:has(.stall-guard-frame) > nav > :last-child { flex-direction: row; overflow-x: auto; }
      [role="dialog"]:has(.stall-guard-frame) > nav button { flex: none; }
      [role="dialog"]:has(.stall-guard-frame) > nav + * { min-height: 0; }
    }
    .stall-guard-icon { position: relative; display: inline-flex; }
    .stall-guard-count { position: absolute; top: -7px; right: -6px; box-sizing: border-box; min-width: 14px; padding: 0 3px;
      border-radius: 7px; background: var(--dsw-alias-state-warn-primary); color: #000; font: 600 10px/14px var(--dsw-font-family); text-align: center; }
    .stall-guard-entry { display: flex; flex: 1; align-items: center; gap: 8px; height: 42px; margin: 0 -2px; padding: 0 8px; border: 0;
      border-radius: 12px; background: none; color: var(--dsw-alias-label-primary); font: var(--dsw-font-s-14); cursor: pointer; }
    .stall-guard-drawer { position: fixed; inset: 0 0 0 auto; z-index: 30; display: flex; flex-direction: column; width: min(820px, 100vw);
      border-left: 1px solid var(--dsw-alias-border-l2); background: var(--dsw-alias-bg-base); pointer-events: auto; }
    .stall-guard-drawer > button { align-self: flex-end; margin: 8px 12px 0; }
    .stall-guard-pending pre { max-height: 8em; margin: 2px 0 6px; overflow: auto; font-family: var(--ds-font-family-code); white-space: pre-wrap; overflow-wrap: anywhere; }
    .stall-guard-bar { display: flex; flex-wrap: wrap; align-items: center; justify-content: flex-end; gap: 6px 8px; box-sizing: border-box;
      width: calc(100% - 2 * var(--dsh-composer-side-clearance, 16px)); max-width: var(--dsh-composer-card-max-width, 760px);
      margin: 0 auto 6px; padding: 8px 8px 8px 12px; border: 1px solid var(--dsw-alias-border-l2); border-radius: 12px;
      background: var(--dsw-alias-bg-layer-1); color: var(--dsw-alias-label-primary); font: var(--dsw-font-xs-13); }
    .stall-guard-bar > svg { flex: none; color: var(--dsw-alias-state-business-primary); }
    .stall-guard-bar[data-waits="true"] > svg { color: var(--dsw-alias-state-warn-primary); }
    .stall-guard-bar [data-settling] { pointer-events: none; }
    .stall-guard-bar:focus:not(:focus-visible) { outline: 0; }
    .stall-guard-bar > div { flex: 1 1 240px; min-width: 0; max-height: 40vh; overflow-y: auto; overflow-wrap: anywhere; }
    .stall-guard-bar p { margin: 0; color: var(--dsw-alias-label-secondary); font: var(--dsw-font-xxs-12); }
    .stall-guard-bar p[role="alert"] { color: var(--dsw-alias-state-error-primary); }
    .stall-guard-button { height: 28px; padding: 0 12px; border: 1px solid var(--dsw-alias-border-l2); border-radius: 14px; background: none;
      color: var(--dsw-alias-label-primary); font: var(--dsw-font-xs-13); cursor: pointer; }
    .stall-guard-button:hover, .stall-guard-entry:hover { background: var(--dsw-alias-interactive-bg-hover); }
    .stall-guard-button[data-action="resume"] { background: var(--dsw-alias-button-primary-fill); color: var(--dsw-alias-label-primary-foreground); }
    .stall-guard-button[aria-disabled="true"] { opacity: 0.4; cursor: default; }`;

  /**
   * @template {unknown[]} A
   * @template R
   * @param {(...args: A) => R} run
   * @returns {(...args: A) => R | undefined}
   */
  const guarded =
    (run) =>
    (...args) => {
      try {
        return run(...args);
      } catch (error) {
        return void report(error);
      }
    };

  /**
   * A value that views subscribe to.
   * @template T
   * @param {T} value
   */
  function store(value) {
    /** @type {Set<() => void>} */
    const listeners = new Set();
    return {
      get: () => value,
      set(/** @type {T} */ next) {
        value = next;
        for (const listener of listeners) listener();
      },
      subscribe(/** @type {() => void} */ listener) {
        listeners.add(listener);
        return () => void listeners.delete(listener);
      },
    };
  }

  /** Calls `changed` when DSH's language, theme or fonts may have changed. @param {() => void} changed */
  function observeLook(changed) {
    const observer = new MutationObserver(guarded(changed));
    for (const element of [document.documentElement, document.body]) observer.observe(element, { attributes: true });
    return () => observer.disconnect();
  }

  /**
   * DSH's value for each design token that the framed page has a fallback for.
   * @param {Document} page
   */
  function tokensFor(page) {
    const host = getComputedStyle(document.body);
    const rules = [...(page.styleSheets[0]?.cssRules ?? [])].map((rule) => rule.cssText).join();
    const tokens = [...new Set(rules.match(/--dsw?-[\w-]+(?=:)/g))].filter((token) => host.getPropertyValue(token));
    return tokens.map((token) => `${token}:${host.getPropertyValue(token)}`).join(';');
  }

  /**
   * @param {Element | null} element
   * @returns {HTMLElement | null}
   */
  const composerNear = (element) => element && (element.querySelector(COMPOSER) ?? composerNear(element.parentElement));

  /**
   * Loads the module that follows the feed. It comes from the guard's child, which may not be up yet.
   * @param {(module: AttentionModule) => void} use
   */
  function whenReachable(use) {
    let isWanted = true;
    const attempt = async (/** @type {number} */ failures) => {
      try {
        // A failed import is remembered under its URL.
        const module = await import(url(`pkg/attention.js?attempt=${failures}`));
        if (isWanted) guarded(use)(module);
      } catch {
        setTimeout(() => isWanted && attempt(failures + 1), Math.min(500 * 2 ** failures, 8000));
      }
    };
    void attempt(0);
    return () => void (isWanted = false);
  }

  /**
   * @param {typeof import('react')} React
   * @param {Context} ctx
   */
  function apply(React, ctx) {
    const { createElement: h, useEffect, useRef, useState } = React;
    /** @type {<T>(source: ReturnType<typeof store<T>>) => T} */
    const useStore = (source) => React.useSyncExternalStore(source.subscribe, source.get);

    const attention = store(/** @type {(Attention & { module: AttentionModule }) | undefined} */ (undefined));
    const hasPanelList = store(false);
    const isDrawerOpen = store(false);
    const closeDrawer = () => isDrawerOpen.set(false);

    const openSession = guarded((/** @type {string} */ session) => {
      closeDrawer();
      const workspace = ctx.get('uiWorkspace');
      Promise.resolve(workspace?.openSession ? workspace.openSession(session) : ctx.sessions.open?.(session)).catch(report);
    });

    /** Where each frame was when DSH last took it down. @type {Map<string, string>} */
    const addresses = new Map();

    /** @param {{ path: string, frame: string, close?: () => void }} props */
    function Frame({ path, frame, close }) {
      const ref = useRef(/** @type {HTMLIFrameElement | null} */ (null));
      const [{ attempt, isDown }, setLoad] = useState({ attempt: 0, isDown: false });
      const [src] = useState(() => {
        const address = new URL(addresses.get(frame) ?? url(path), location.href);
        for (const [key, value] of Object.entries({ frame, lang: lang(), theme: theme() })) address.searchParams.set(key, value);
        return address.href;
      });
      useEffect(() => {
        const workspaces = ctx.get('workspaces')?.list;
        const sendState = guarded(() => {
          const page = ref.current?.contentDocument;
          const archived = workspaces?.getSnapshot().archivedSessionIds ?? [];
          page?.defaultView?.postMessage(JSON.stringify({ lang: lang(), theme: theme(), tokens: tokensFor(page), archived }), location.origin);
        });
        const hear = guarded((/** @type {MessageEvent} */ event) => {
          if (event.source !== ref.current?.contentWindow || event.origin !== location.origin) return;
          const message = JSON.parse(event.data);
          if (message.type === 'ready') sendState();
          if (message.type === 'moved') addresses.set(frame, message.address);
          if (message.type === 'open-session') openSession(message.session);
          if (message.type === 'escape') close?.();
        });
        addEventListener('message', hear);
        const stops = [observeLook(sendState), workspaces?.subscribe(sendState), () => removeEventListener('message', hear)];
        return () => stops.forEach((stop) => stop?.());
      }, [frame, close]);
      // Opened while DSH or the guard was down, the frame holds an error page, which cannot reconnect by itself.
      useEffect(() => {
        const timer = isDown ? setTimeout(() => setLoad({ attempt: attempt + 1, isDown }), RELOAD_MS) : undefined;
        return () => clearTimeout(timer);
      }, [attempt, isDown]);
      const onLoad = () => setLoad({ attempt, isDown: !ref.current?.contentDocument?.body?.dataset.visit });
      const down = isChinese() ? '连不上断流守卫，正在重试…' : 'The guard cannot be reached. Trying again…';
      return [
        isDown && h('p', { key: 'down', className: 'stall-guard-down', role: 'status' }, down),
        h('iframe', { key: attempt, ref, src, title: name(), className: 'stall-guard-frame', hidden: isDown, onLoad }),
      ];
    }

    const shield = (size = 16) =>
      h(
        'svg',
        { width: size, height: size, viewBox: '0 0 16 16', fill: 'none', stroke: 'currentColor', strokeLinejoin: 'round', 'aria-hidden': true },
        h('path', { d: 'M8 1.5 2.5 3.4v4.3c0 3.1 2.2 5.6 5.5 6.8 3.3-1.2 5.5-3.7 5.5-6.8V3.4ZM6.7 5.5v4.6l3.6-2.3Z' }),
      );

    /** @param {{ size?: number }} props */
    function Icon({ size }) {
      const ref = useRef(/** @type {HTMLElement | null} */ (null));
      const state = useStore(attention);
      const waiting = state?.items.filter((item) => item.waits).length;
      const title = waiting ? `${state.words.counter.waiting} ${waiting}` : undefined;
      // DSH names the entry's button by its label, and hides the icon from screen readers.
      useEffect(() => ref.current?.closest('button')?.setAttribute('aria-label', title ? `${name()}, ${title}` : name()));
      const count = waiting ? h('span', { className: 'stall-guard-count', title }, waiting > 99 ? '99+' : waiting) : null;
      return h('span', { ref, className: 'stall-guard-icon' }, shield(size), count);
    }

    /** The sidebar entry of a host that has no list of panels. @param {{ wide?: boolean }} props */
    function FooterEntry({ wide }) {
      const [isNeedless, isOpen] = [useStore(hasPanelList), useStore(isDrawerOpen)];
      // The language is part of this.
      useStore(attention);
      const props = { className: 'stall-guard-entry', 'aria-expanded': isOpen };
      return isNeedless ? null : h('button', { ...props, onClick: () => isDrawerOpen.set(!isOpen) }, h(Icon), wide && name());
    }

    function Drawer() {
      if (!useStore(isDrawerOpen)) return null;
      const onKeyDown = (/** @type {import('react').KeyboardEvent} */ event) => event.key === 'Escape' && closeDrawer();
      return h(
        'div',
        { className: 'stall-guard-drawer', role: 'dialog', 'aria-label': name(), onKeyDown },
        h('button', { className: 'stall-guard-button', autoFocus: true, onClick: closeDrawer }, isChinese() ? '关闭' : 'Close'),
        h(Frame, { path: 'jobs', frame: 'panel', close: closeDrawer }),
      );
    }

    /** @param {{ sessionId: string }} props */
    function Dock({ sessionId }) {
      const state = useStore(attention);
      const item = state?.items.find(({ session }) => session === sessionId);
      return state && item && !item.quiet ? h(Bar, { key: item.id, item, state }) : null;
    }

    /** @param {{ item: Item, state: Attention & { module: AttentionModule } }} props */
    function Bar({ item, state }) {
      const { words, connected, module } = state;
      const ref = useRef(/** @type {HTMLElement | null} */ (null));
      const [isBusy, setBusy] = useState(false);
      // A failure belongs to the state in which it came, and goes when the guard next speaks.
      const [failure, setFailure] = useState(/** @type {{ error: string | null, state?: Attention } | undefined} */ (undefined));
      const [, setTick] = useState(0);
      const countsDown = item.countdown !== null;
      useEffect(() => {
        const timer = countsDown ? setInterval(() => setTick(Date.now()), 500) : undefined;
        return () => clearInterval(timer);
      }, [countsDown]);
      React.useLayoutEffect(() => {
        const bar = /** @type {HTMLElement} */ (ref.current);
        const unsteady = module.steady(bar, { isNew: true });
        return () => {
          unsteady();
          if (bar.contains(document.activeElement)) composerNear(bar)?.focus();
        };
      }, [module]);

      /** @type {(command: string, step?: number) => import('react').ReactNode} */
      const button = (command, step) => {
        const action = step === undefined ? command : 'allow';
        // The answer can come before the bar has changed, and a double click must not ask twice.
        const isDone = failure?.state === state && !failure.error;
        const onClick = async () => {
          if (isBusy || isDone) return;
          // The button is about to go, and the keyboard's focus would go with it.
          ref.current?.focus();
          setBusy(true);
          const error = await module.run(command, item, words, step);
          setFailure({ error, state: error ? attention.get() : state });
          setBusy(false);
        };
        const props = { key: action, type: 'button', className: 'stall-guard-button', 'data-action': action, 'aria-disabled': isBusy };
        return h('button', { ...props, onClick }, words.row[action]);
      };
      const pending = item.pending.map(({ label, text, step }) =>
        h('div', { key: text, className: 'stall-guard-pending' }, h('p', null, label), h('pre', null, text), step === null ? null : button('resume', step)),
      );
      const problem = connected ? failure?.state === state && failure.error : words.app.disconnected;
      return h(
        'section',
        { ref, className: 'stall-guard-bar', 'aria-label': name(), 'data-waits': item.waits, tabIndex: -1 },
        shield(),
        h(
          'div',
          null,
          h('span', { role: 'status' }, `${name()} · ${item.headline}`),
          h('p', null, module.wordDetail(item, words)),
          pending,
          item.terms.map((line) => h('p', { key: line, className: 'stall-guard-terms' }, line)),
          problem ? h('p', { role: 'alert' }, problem) : null,
        ),
        item.commands.map((command) => button(command)),
      );
    }

    class Boundary extends React.Component {
      state = { failed: false };
      static getDerivedStateFromError = () => ({ failed: true });
      render = () => (this.state.failed ? null : this.props.children);
    }

    /** Runs a set-up for as long as the plugin lives. Its failure costs only itself. @param {() => unknown} setUp */
    const effect = (setUp) => guarded(() => ctx.effect(guarded(setUp)))();

    /**
     * @param {string} slot
     * @param {object} options
     * @param {(props: any) => Node} View
     */
    const register = (slot, options, View) =>
      ctx.slots.register({ name: slot, id: ID, ...options }, (/** @type {object} */ props) => h(Boundary, null, h(View, props)));
    /** Injecting into a slot that the host lacks does nothing. @type {(...args: Parameters<typeof register>) => void} */
    const fill = (slot, options, View) => effect(() => ctx.slots.inject(slot, guarded(() => register(slot, options, View))));

    effect(() => {
      const sheet = document.head.appendChild(Object.assign(document.createElement('style'), { textContent: STYLE }));
      return () => sheet.remove();
    });
    effect(() => {
      /** @type {ReturnType<AttentionModule['watch']> | undefined} */
      let watcher;
      let worded = lang();
      const cancel = whenReachable((module) => {
        watcher = module.watch((state) => attention.set({ ...state, module }), openSession);
      });
      const unobserve = observeLook(() => {
        if (worded !== lang()) watcher?.refresh();
        worded = lang();
      });
      return guarded(() => [cancel, unobserve, watcher?.stop].forEach((stop) => stop?.()));
    });
    effect(() => {
      // The panel's own tab links to a session in this way.
      const [list, linked] = [ctx.sessions.list, new URLSearchParams(location.hash.slice(1)).get(`${ID}-session`)];
      if (!linked || !list) return undefined;
      history.replaceState(history.state, '', location.pathname + location.search);
      // DSH opens only a session that it has listed.
      const openIfListed = guarded(() => {
        if (!list.getSnapshot().byId[linked]) return;
        stop();
        setTimeout(() => openSession(linked));
      });
      const stop = list.subscribe(openIfListed);
      openIfListed();
      return stop;
    });
    effect(() => {
      const add = () => {
        const remove = register('sidebar.panellist', { order: 50, label: name }, Icon);
        hasPanelList.set(true);
        return () => {
          hasPanelList.set(false);
          remove();
        };
      };
      return ctx.slots.inject('sidebar.panellist', guarded(add));
    });
    fill('main', { key: ID }, () => h(Frame, { path: 'jobs', frame: 'panel' }));
    fill('sidebar.footer.action', {}, FooterEntry);
    fill('shell.overlay', {}, Drawer);
    fill('settings.section', { order: 90, label: name }, ({ close }) => h(Frame, { path: 'settings', frame: 'section', close }));
    fill('conversation.input.dock', {}, Dock);
  }

  /** @type {any} */ (window).__ModuleLoader__.load({
    id: '@local/dsh-stall-guard',
    factory: (/** @type {(name: string) => any} */ require) => ({
      name: ID,
      inject: ['slots', 'sessions'],
      apply: (/** @type {Context} */ ctx) => void guarded(() => apply(require('react'), ctx))(),
    }),
  });
})();
