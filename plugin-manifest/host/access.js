// Who may reach the panel. DSH leaves a plugin's routes unprotected, so the shim applies DSH's own checks.
import net from 'node:net';

/** @import { IncomingMessage } from 'node:http' */
/** @import { Context } from './dsh.js' */

/**
 * @param {Context} ctx
 * @param {IncomingMessage} request
 * @returns {number | undefined} The status to refuse with.
 */
export function rejection(ctx, request) {
  const connection = ctx.get('connection');
  if (!connection) return 503;
  if (connection.requestRejection) return connection.requestRejection(request) ?? undefined;
  // The oldest hosts have no login, and do not lend out their Host and Origin checks.
  return isSameSite(request.headers, ctx.get('webRuntime')?.trustedHosts ?? []) ? undefined : 403;
}

/**
 * @param {IncomingMessage['headers']} headers
 * @param {string[]} trustedHosts Each a name, which stands for any port, or a name and a port.
 */
export function isSameSite({ host, origin, 'sec-fetch-site': site }, trustedHosts) {
  const url = URL.parse(`http://${host ?? ''}`);
  if (!url || site === 'cross-site') return false;
  const isLoopback = ['localhost', '[::1]'].includes(url.hostname) || (net.isIPv4(url.hostname) && url.hostname.startsWith('127.'));
  const isTrusted = trustedHosts.some((trusted) => [url.host, url.hostname].includes(trusted.toLowerCase()));
  return (isLoopback || isTrusted) && (origin === undefined || URL.parse(origin)?.host === url.host);
}
