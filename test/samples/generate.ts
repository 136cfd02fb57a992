import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { sampleFiles } from './files';

const folder = new URL('../../schemas/samples/', import.meta.url);
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder);
for (const [name, text] of Object.entries(sampleFiles())) writeFileSync(new URL(name, folder), text);
