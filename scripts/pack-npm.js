// Writes the packages for npm: one for each platform's binary, and the plugin, which depends on them optionally.
// The plugin is plugin-manifest/ with packages/dsh-stall-guard/ laid over it. Nothing is published.
// Usage: node scripts/pack-npm.js OUT-FOLDER PLATFORM=BINARY... COMPRESS names another command than gzip.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const [PLUGIN, OVERLAY] = ['../plugin-manifest', '../packages/dsh-stall-guard'].map((to) => path.join(import.meta.dirname, to));
const [linked, published] = [PLUGIN, OVERLAY].map((folder) => JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8')));
const [out, ...binaries] = process.argv.slice(2);
// The market takes a package for a repository's own only if it points back there.
const { GITHUB_REPOSITORY } = process.env;
const repository = GITHUB_REPOSITORY && {
  type: 'git',
  url: `git+https://github.com/${GITHUB_REPOSITORY}.git`,
  directory: `packages/${published.name}`,
};

function pack(manifest, fill) {
  const stage = fs.mkdtempSync(path.join(os.tmpdir(), 'pack-npm-'));
  const folder = path.join(stage, 'package');
  fs.mkdirSync(path.join(folder, 'bin'), { recursive: true });
  fill(folder);
  fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify({ ...manifest, version: linked.version, repository }, null, 2));
  const script = 'COPYFILE_DISABLE=1 tar -cf - package | ${COMPRESS:-gzip -n} >"$0"';
  execFileSync('bash', ['-o', 'pipefail', '-c', script, path.resolve(out, `${manifest.name}.tgz`)], { cwd: stage });
  fs.rmSync(stage, { recursive: true });
}

fs.mkdirSync(out, { recursive: true });
const optionalDependencies = {};
for (const argument of binaries) {
  const [, platform, arch, binary] = /^(\w+)-(\w+)=(.+)$/.exec(argument);
  const name = `${published.name}-${platform}-${arch}`;
  optionalDependencies[name] = linked.version;
  // Windows on Arm runs x64 programs.
  const cpu = platform === 'win32' ? [arch, 'arm64'] : [arch];
  pack({ name, description: `The binary of ${published.name} for ${platform}-${arch}`, os: [platform], cpu }, (folder) => {
    fs.copyFileSync(binary, path.join(folder, 'bin', path.basename(binary)));
    fs.writeFileSync(path.join(folder, 'bin/platform.json'), JSON.stringify({ platform, arch }));
  });
}

pack({ ...linked, ...published, optionalDependencies }, (folder) => {
  fs.cpSync(PLUGIN, folder, { recursive: true });
  fs.cpSync(OVERLAY, folder, { recursive: true, filter: (file) => !path.basename(file).startsWith('screenshots') });
  // DSH finds the browser's half by the package's name.
  const client = path.join(folder, 'client.js');
  fs.writeFileSync(client, fs.readFileSync(client, 'utf8').replaceAll(linked.name, published.name));
});
