import { readFileSync, readdirSync, writeFileSync } from 'node:fs';

/** The bundles hold copies of libraries, whose licences must travel with them. */
export function writeLicences(bundledFiles, target) {
  const folders = new Set(bundledFiles.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  const entries = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8').trim() : ''}\n`;
  });
  writeFileSync(target, entries.join(`\n${'-'.repeat(79)}\n\n`));
}
