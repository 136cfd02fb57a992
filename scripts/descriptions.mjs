// Turns the JSDoc of @kubernetes/client-node into the field descriptions that hovers show. They are upstream's text,
// so they are built and shipped, with the NOTICE file, but never committed.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

const SCRIPT = fileURLToPath(import.meta.url);
const SCHEMAS = join(dirname(SCRIPT), '../schemas/kubernetes/1.36');
const FORMAT = 1;

const DOC = String.raw`/\*\*\s*\* (.*)\s*\*/\s*`;
const CLASS_DOC = new RegExp(`${DOC}export declare class`);
const FIELD_DOC = new RegExp(`${DOC}'([^']+)'`, 'g');

const capitalised = (word) => word[0].toUpperCase() + word.slice(1);

/** The client respells names that JavaScript cannot use: `_from`, `ref` for `$ref`, `x_kubernetes_…`. */
const plainName = (field) => field.replace(/[^A-Za-z\d]/g, '').toLowerCase();

/** The generator escapes quotes and comment marks, and leaves two spaces where a paragraph ended. */
function restore(text) {
  return text
    .replace(/\\(["'\\])/g, '$1')
    .replace(/(?<=\*)_(?=\/)|(?<=\/)_(?=\*)/g, '')
    .replace(/\s{2,}/g, '\n\n')
    .trim();
}

/** A model is named for its version and type, with the group in front where two groups share both. */
function readModel(models, packageName, typeName) {
  const [group, version] = packageName.split('.').slice(-2).map(capitalised);
  const path = [`${group}${version}${typeName}`, `${version}${typeName}`]
    .map((name) => join(models, `${name}.d.ts`))
    .find(existsSync);
  return path && readFileSync(path, 'utf8');
}

function describe(model, fieldNames) {
  const docs = new Map([...model.matchAll(FIELD_DOC)].map(([, text, field]) => [plainName(field), restore(text)]));
  const about = CLASS_DOC.exec(model)?.[1];
  const fields = Object.fromEntries(fieldNames.map((field) => [field, docs.get(plainName(field))]));
  return { about: about && restore(about), fields };
}

/** Writes `descriptions/PACKAGE.json` below `outFolder` for each schema file, unless they are current. */
export function writeDescriptions(outFolder) {
  const client = dirname(createRequire(SCRIPT).resolve('@kubernetes/client-node/package.json'));
  const schemas = readdirSync(SCHEMAS)
    .filter((name) => name.startsWith('io.k8s.'))
    .map((name) => ({ name, text: readFileSync(join(SCHEMAS, name), 'utf8') }));
  const inputs = [readFileSync(SCRIPT, 'utf8'), readFileSync(join(client, 'package.json'), 'utf8'), schemas];
  const stamp = createHash('sha256').update(JSON.stringify(inputs)).digest('hex');
  const folder = join(outFolder, 'descriptions');
  const stampFile = join(folder, 'inputs.sha256');
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp) return;

  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const { name, text } of schemas) {
    const definitions = {};
    for (const [typeName, { fields }] of Object.entries(JSON.parse(text).definitions)) {
      const model = readModel(join(client, 'dist/gen/models'), name.replace(/\.json$/, ''), typeName);
      if (model) definitions[typeName] = describe(model, Object.keys(fields));
    }
    writeFileSync(join(folder, name), JSON.stringify({ format: FORMAT, definitions }));
  }
  writeFileSync(stampFile, stamp);
}
