#!/usr/bin/env node
// Runs the binary that was installed for this machine.
import { spawnSync } from 'node:child_process';

import { locate } from '../host/binary.js';

const { status, error } = spawnSync(locate(), process.argv.slice(2), { stdio: 'inherit' });
if (error) throw error;
process.exitCode = status ?? 1;
