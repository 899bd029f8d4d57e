// The child's executable, and the environment that it gets.
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';

const FOLDER = new URL('../bin/', import.meta.url);

export const REINSTALL =
  'Build it on this machine with `cargo install --locked --git <this repository>`, then run ' +
  '`dsh-stall-guard install --profile <profile>` and restart DSH.';

/** What the system and the webhook's HTTP client need. Provider keys are in DSH's environment, and stay there. */
const PASSED_ON = /^((https?|all|no)_proxy|ssl_cert_(file|dir)|path|home|systemroot|tmpdir|te?mp|rust_backtrace)$/i;

export const environment = () => Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name)));

/**
 * @returns {string} The executable's path.
 * @throws If it was built for another platform.
 */
export function locate() {
  const built = JSON.parse(fs.readFileSync(new URL('platform.json', FOLDER), 'utf8'));
  const [theirs, ours] = [built, process].map(({ platform, arch }) => `${platform}-${arch}`);
  if (theirs !== ours) throw new Error(`the binary is for ${theirs}, and this machine is ${ours}`);

  const file = fileURLToPath(new URL(process.platform === 'win32' ? 'dsh-stall-guard.exe' : 'dsh-stall-guard', FOLDER));
  // `pnpm pack` drops the execute bit.
  if (process.platform !== 'win32' && !(fs.statSync(file).mode & 0o100)) fs.chmodSync(file, 0o755);
  return file;
}
