// The page's one script.
import init, { hydrate } from './app.js';
import { notifyOnly } from './attention.js';

// Inside DSH, the plugin's browser half raises the notifications.
if (window.parent === window) notifyOnly();

await init();
hydrate();
