import { readFileSync } from 'node:fs';

export const SCHEMAS = new URL('../../schemas/', import.meta.url);

export const readBundled = (path) => JSON.parse(readFileSync(new URL(path, SCHEMAS), 'utf8'));
