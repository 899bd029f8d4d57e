// `/stall-guard/` on DSH's web server, passed through to the child's loopback port.
import http from 'node:http';
import { pipeline } from 'node:stream';

import { NO_LOGIN_CHECK, gate } from './access.js';
import { guarded } from './report.js';

/** @import { Duplex } from 'node:stream' */
/** @import { Child } from './child.js' */
/** @import { Context } from './dsh.js' */

const PREFIX = '/stall-guard';
const MAX_BODY_BYTES = 1 << 20;
const STARTUP_PATIENCE_MS = 3000;

/** These describe one connection, or carry DSH's login, which the child has no use for. */
const NOT_PASSED_ON = new Set(
  'authorization connection content-length cookie expect keep-alive te trailer transfer-encoding upgrade'.split(' '),
);

/** @type {Record<number, string>} */
const REFUSALS = {
  401:
    '请先登录 DSH：在这个浏览器里打开 DSH 启动时打印的网址（带 ?token=… 的那个），然后回到本页刷新。\n\n' +
    'Log in to DSH first: in this browser, open the URL that DSH printed at start (the one with ?token=…), then reload this page.',
  403: '请求的 Host 或 Origin 不被 DSH 信任。\n\nDSH does not trust the Host or Origin of this request.',
  413: '请求体最大 1 MiB。\n\nA request body is at most 1 MiB.',
  [NO_LOGIN_CHECK]:
    '守卫无法核对这个版本 DSH 的登录状态，所以不开放面板。续跑不受影响；请升级守卫。\n\n' +
    'The guard cannot check the login of this version of DSH, so the panel stays closed. Resumes still work; upgrade the guard.',
  503: '断流守卫没有在运行。\n\nThe stall guard is not running.',
};

/**
 * @param {Context} ctx
 * @param {Child} child
 * @param {string} secret
 */
export function servePanel(ctx, child, secret) {
  const rejection = gate(ctx);
  const agent = new http.Agent({ keepAlive: true, maxFreeSockets: 4 });

  /**
   * @param {http.IncomingMessage} request
   * @param {number} port
   * @param {http.OutgoingHttpHeaders} [more]
   */
  function toChild(request, port, more) {
    const headers = { ...passedOn(request.headers), ...more, 'x-stall-guard-secret': secret, 'x-stall-guard-base': publicPrefix(ctx, request) };
    const path = (request.url ?? '').slice(PREFIX.length).replace(/^\/?/, '/');
    return { host: '127.0.0.1', port, method: request.method, path, headers };
  }

  /**
   * @param {http.IncomingMessage} request
   * @param {http.ServerResponse} response
   */
  async function forward(request, response) {
    const status = rejection(request);
    if (status) return refuse(response, status);
    const body = await readBody(request);
    if (!body) return refuse(response, 413);
    const port = await child.port(STARTUP_PATIENCE_MS);
    if (!port) return refuse(response, 503, child.trouble);
    if (response.destroyed) return;
    child.watch();

    const upstream = http.request({ ...toChild(request, port), agent });
    upstream.on('error', guarded(() => refuse(response, 503)));
    upstream.on('response', guarded((answer) => relay(answer, response)));
    // This is what ends a feed, and aborts the judge call of a trial, when the browser leaves.
    response.on('close', () => response.writableFinished || upstream.destroy());
    upstream.end(body);
  }

  /**
   * Joins the browser's WebSocket for the feed to the child's.
   * @param {http.IncomingMessage} request
   * @param {Duplex} socket
   */
  async function tunnel(request, socket) {
    const decline = (/** @type {number} */ status) => void socket.end(`HTTP/1.1 ${status} ${http.STATUS_CODES[status]}\r\n\r\n`, () => socket.destroy());
    const status = rejection(request);
    if (status) return decline(status);
    const port = await child.port(STARTUP_PATIENCE_MS);
    if (!port) return decline(503);
    child.watch();

    const upstream = http.request({ ...toChild(request, port, { connection: 'upgrade', upgrade: request.headers.upgrade }), agent: false });
    upstream.on('error', guarded(() => decline(503)));
    upstream.on('response', guarded((answer) => decline(answer.resume().statusCode ?? 502)));
    upstream.on(
      'upgrade',
      guarded((answer, feed, head) => {
        const headers = Object.entries(answer.headers).map(([name, value]) => `${name}: ${value}\r\n`);
        socket.write(`HTTP/1.1 101 Switching Protocols\r\n${headers.join('')}\r\n`);
        socket.write(head);
        pipeline(socket, feed, socket, () => [socket, feed].forEach((end) => end.destroy()));
      }),
    );
    upstream.end();
  }

  /** @type {typeof forward} */
  const handler = (request, response) => forward(request, response).catch(() => void response.destroy());
  ctx.inject(
    ['webServer'],
    guarded((scope) => {
      scope.effect(() => scope.get('webServer').register({ kind: 'prefix', path: PREFIX, handler }));
      scope.effect(() => scope.get('webServer').registerUpgrade({ path: `${PREFIX}/socket`, handler: tunnel }));
    }),
  );
}

/**
 * For links that are sent elsewhere, so it holds no login.
 * @param {Context} ctx
 * @returns {string | null} Null where DSH serves no pages.
 */
export function panelUrl(ctx) {
  const server = ctx.get('webServer');
  if (!server?.port) return null;
  const root = URL.parse(String(ctx.get('webApp')?.getAdvertisedUrl?.() ?? server.getOrigin?.() ?? `http://127.0.0.1:${server.port}`));
  return root && `${root.origin}${root.pathname.replace(/\/$/, '')}${PREFIX}/`;
}

/**
 * Under `--public-url`, a proxy in front of DSH has taken that URL's path off the request.
 * @param {Context} ctx
 * @param {http.IncomingMessage} request
 */
function publicPrefix(ctx, request) {
  const advertised = URL.parse(String(ctx.get('webApp')?.getAdvertisedUrl?.()));
  const isThroughProxy = advertised !== null && advertised.host === request.headers.host;
  return `${isThroughProxy ? advertised.pathname.replace(/\/$/, '') : ''}${PREFIX}`;
}

/**
 * @param {http.IncomingMessage} request
 * @returns {Promise<Buffer | undefined>} Nothing, as soon as the body is known to be too large. The rest is discarded.
 */
function readBody(request) {
  return new Promise((resolve, reject) => {
    if (Number(request.headers['content-length']) > MAX_BODY_BYTES) resolve(undefined);
    /** @type {Buffer[]} */
    const chunks = [];
    let length = 0;
    request.on('data', (chunk) => ((length += chunk.length) > MAX_BODY_BYTES ? resolve(undefined) : chunks.push(chunk)));
    request.on('end', () => resolve(Buffer.concat(chunks)));
    request.on('error', reject);
  });
}

/** @param {http.IncomingHttpHeaders} headers */
function passedOn(headers) {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !NOT_PASSED_ON.has(name)));
}

/**
 * @param {http.IncomingMessage} answer
 * @param {http.ServerResponse} response
 */
function relay(answer, response) {
  response.writeHead(answer.statusCode ?? 502, passedOn(answer.headers)).flushHeaders();
  // Either side may go away in the middle, and the other is then destroyed with it.
  pipeline(answer, response, () => {});
}

/**
 * @param {http.ServerResponse} response
 * @param {number} status
 * @param {string} [cause]
 */
function refuse(response, status, cause) {
  if (response.headersSent) return void response.destroy();
  const headers = { 'content-type': 'text/plain; charset=utf-8', 'x-content-type-options': 'nosniff', 'cache-control': 'no-store' };
  // A page that was opened while the child starts comes back by itself.
  if (status === 503) response.setHeader('refresh', '2');
  response.writeHead(status, headers).end(`${REFUSALS[status] ?? ''}${cause ? ` Cause: ${cause}` : ''}\n`);
}
