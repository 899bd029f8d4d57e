// The child's executable, and the environment that it gets.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath, pathToFileURL } from 'node:url';

const FOLDER = new URL('../bin/', import.meta.url);

/** @type {Record<string, string>} What a system runs besides its own programs. */
const EMULATED = { 'win32-arm64': 'win32-x64' };

export const REINSTALL =
  'Add dsh-stall-guard-universal.tgz, or build the guard on this machine and run its `install` command. Then restart DSH.';

/** What the system and the webhook's HTTP client need. Provider keys are in DSH's environment, and stay there. */
const PASSED_ON = /^((https?|all|no)_proxy|ssl_cert_(file|dir)|path|home|systemroot|tmpdir|te?mp|rust_backtrace)$/i;

export const environment = () => Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name)));

/**
 * @param {{platform: string, arch: string}} machine
 * @param {URL} folder Holds one binary and `platform.json`, or a folder for each platform. In the package from npm
 *   it holds neither, and the binary is in an optional dependency.
 * @returns {string} The executable's path.
 * @throws If there is none for this machine.
 */
export function locate({ platform, arch } = process, folder = FOLDER) {
  const ours = `${platform}-${arch}`;
  const folders = foldersByPlatform(folder);
  const own = folders.get(ours) ?? folders.get(EMULATED[ours]) ?? (folders.size ? null : dependency(EMULATED[ours] ?? ours, folder));
  if (!own) throw new Error(`the package is for ${[...folders.keys()].join(', ')}, and this machine is ${ours}`);

  const file = fileURLToPath(new URL(platform === 'win32' ? 'dsh-stall-guard.exe' : 'dsh-stall-guard', own));
  // `pnpm pack` drops the execute bit.
  if (platform !== 'win32' && !(fs.statSync(file).mode & 0o100)) fs.chmodSync(file, 0o755);
  return file;
}

/**
 * @param {string} platform
 * @param {URL} folder
 */
function dependency(platform, folder) {
  const name = `dsh-stall-guard-${platform}`;
  try {
    return new URL('.', pathToFileURL(createRequire(folder).resolve(`${name}/bin/platform.json`)));
  } catch {
    // pnpm says nothing when an optional dependency is not to be had.
    throw new Error(`the package ${name} was not installed with it`);
  }
}

/**
 * @param {URL} folder
 * @returns {Map<string, URL>}
 */
function foldersByPlatform(folder) {
  const single = new URL('platform.json', folder);
  if (fs.existsSync(single)) {
    const { platform, arch } = JSON.parse(fs.readFileSync(single, 'utf8'));
    return new Map([[`${platform}-${arch}`, folder]]);
  }
  const entries = fs.readdirSync(folder, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return new Map(entries.map(({ name }) => [name, new URL(`${name}/`, folder)]));
}
