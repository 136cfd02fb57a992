import { fileURLToPath } from 'node:url';
import { bundledReader } from '../../server/src/host/bundled';
import { Service } from '../../server/src/service/service';

export const ROOT = '/project';

const inRepository = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const readBundled = bundledReader(inRepository('schemas'), inRepository('dist/schemas'));

/** Lets a manifest be written indented inside a template literal that starts with a line break. */
export function dedent(text) {
  if (!text.startsWith('\n')) return text;
  const indent = /^\n*( *)/.exec(text)[1];
  return text
    .slice(1)
    .replace(new RegExp(`^${indent}`, 'gm'), '')
    .replace(/\n +$/, '\n');
}

/**
 * A service over files in memory. `source` is the text of main.yaml, or an object of texts by relative path, of
 * which the first, or the one with the `$0` cursor, is the file under test. A failing rule or feature fails the test.
 */
export function project(source, { settings = undefined, warn = undefined, unreadable = undefined } = {}) {
  const given = Object.entries(typeof source === 'string' ? { 'main.yaml': source } : source);
  const files = new Map(given.map(([name, text]) => [`${ROOT}/${name}`, dedent(text)]));
  const path = [...files.keys()].find((name) => files.get(name).includes('$0')) ?? [...files.keys()][0];
  const offset = files.get(path).indexOf('$0');
  files.set(path, files.get(path).replace('$0', ''));

  const below = (folder) => [...files.keys()].filter((name) => name.startsWith(`${folder}/`)).sort();
  const host = {
    readBundled,
    readFile(name) {
      if (unreadable && name === path) throw new Error(unreadable);
      return files.get(name);
    },
    kindOf: (name) => (files.has(name) ? 'file' : below(name).length > 0 ? 'folder' : undefined),
    listFiles: below,
    isListed: () => true,
    warn:
      warn ??
      ((message) => {
        throw new Error(message);
      }),
  };
  const service = new Service(host, { projects: [{ roots: [ROOT], settings }] });
  return { service, files, path, offset, text: files.get(path) };
}

export const relative = (path) => path.slice(ROOT.length + 1);
