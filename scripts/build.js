// Builds dist/: the command, and the gateway client that the package exports.
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';
import { buildClient } from './build/client.js';
import { buildCommand } from './build/command.js';
import { buildHolder } from './build/holder.js';
import { writeLicences } from './build/licences.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

fs.rmSync('dist', { recursive: true, force: true });
await buildClient();
writeLicences((await Promise.all([buildCommand(), buildHolder()])).flat());
