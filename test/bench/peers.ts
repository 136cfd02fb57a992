// The tools that Kubefit is measured against, set up to run offline on the referee's own schemas.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

const FOLDER = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'kubefit', 'peers');
export const KINDS_IN_USE = ['io.k8s.api.apps.v1.Deployment', 'io.k8s.api.resource.v1.ResourceClaimTemplate'];

function installed(path, command, args) {
  mkdirSync(FOLDER, { recursive: true });
  if (!existsSync(join(FOLDER, path)))
    execFileSync(command, args, { cwd: FOLDER, env: { ...process.env, GOBIN: FOLDER }, stdio: 'inherit' });
  return join(FOLDER, path);
}

export const yamlLanguageServer = () =>
  installed('node_modules/yaml-language-server/bin/yaml-language-server', 'npm', [
    'install',
    '--silent',
    '--prefix',
    '.',
    'yaml-language-server@1.25.0',
  ]);

export const kubeconform = () =>
  installed('kubeconform', 'go', ['install', 'github.com/yannh/kubeconform/cmd/kubeconform@v0.8.0']);

/** The definitions of every version, as in upstream's swagger file: closed, with each kind's `kind` and `apiVersion` as enums. */
export async function closedDefinitions(referee) {
  const { definitions } = (await referee.http('all', 'GET', '/openapi/v2')).body;
  for (const [name, definition] of Object.entries(definitions)) {
    if (/\.(Quantity|IntOrString)$/.test(name)) definitions[name] = { oneOf: [{ type: 'string' }, { type: 'number' }] };
    if (definition.properties) definition.additionalProperties = false;
    const types = definition['x-kubernetes-group-version-kind'];
    if (!types || !definition.properties?.kind) continue;
    definition.properties.kind.enum = [...new Set(types.map(({ kind }) => kind))];
    definition.properties.apiVersion.enum = types.map(({ group, version }) =>
      group ? `${group}/${version}` : version,
    );
  }
  return definitions;
}

const referenced = (value) => [...JSON.stringify(value).matchAll(/"#\/definitions\/([^"]+)"/g)].map(([, name]) => name);

/** What yaml-language-server fetches, by file name: for all kinds, or for `only` those. */
export function languageServerSchemas(definitions, only) {
  const kinds = only ?? Object.keys(definitions).filter((name) => definitions[name]['x-kubernetes-group-version-kind']);
  const needed = new Set(kinds);
  for (const name of needed) for (const other of referenced(definitions[name])) needed.add(other);
  return {
    'all.json': JSON.stringify({ oneOf: kinds.map((name) => ({ $ref: `_definitions.json#/definitions/${name}` })) }),
    '_definitions.json': JSON.stringify({
      definitions: Object.fromEntries([...needed].map((name) => [name, definitions[name]])),
    }),
  };
}

/** One standalone schema for each kind in use, as kubeconform wants them. */
export function standaloneSchemas(definitions) {
  const inline = (_key, value) => (value?.$ref ? definitions[value.$ref.split('/').at(-1)] : value);
  return Object.fromEntries(
    KINDS_IN_USE.map((name) => [
      `${name.split('.').at(-1).toLowerCase()}.json`,
      JSON.stringify(definitions[name], inline),
    ]),
  );
}
