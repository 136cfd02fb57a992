import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import picomatch from 'picomatch';
import { parseAllDocuments } from 'yaml';
import { isDefinition } from '../../../server/src/kube/definitions';
import { ManifestFile } from '../../../server/src/manifest/file';
import { stringifyJson } from '../../referee/json';
import type { Json } from '../validation/seeds';

export interface Operator {
  readonly name: string;
  /** The text of each file of CRDs. */
  readonly crdFiles: readonly string[];
  readonly definitions: readonly Json[];
  /** Each object in its repository whose kind one of those defines, once. */
  readonly examples: readonly Json[];
}

/** The folder of each checkout, and where it keeps its CRDs. */
const PUBLIC: readonly (readonly [name: string, folder: string, crds: string])[] = [
  ['Kueue', 'kueue', 'config/components/crd/bases/*'],
  ['KServe', 'kserve', 'config/crd/full/**/serving*'],
  ['KubeRay', 'kuberay', 'ray-operator/config/crd/bases/*'],
  ['Kubeflow Trainer', 'trainer', 'manifests/base/crds/*'],
  ['JobSet', 'jobset', 'config/components/crd/bases/*'],
  ['Gateway API', 'gateway-api', 'config/crd/experimental/*'],
  ['Envoy Gateway', 'envoy-gateway', 'charts/gateway-helm/**/gateway.envoyproxy.io_*'],
];

const objectsIn = (text: string) => new ManifestFile('/a.yaml', text).objects;

/** A CRD's prose may look like a template, so it is not read by Kubefit. */
function definitionsIn(text: string): Json[] {
  const all = parseAllDocuments(text, { version: '1.1', schema: 'core' }).map((document) => document.toJS());
  return all.filter((object) => object && isDefinition(object));
}

function operatorIn(name: string, folder: string, crds: string): Operator {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.ya?ml$/.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name).slice(folder.length + 1))
    .sort();
  const read = (path: string): string => readFileSync(join(folder, path), 'utf8');
  const crdFiles = paths.filter((path) => picomatch.isMatch(path, crds)).map(read);
  const definitions = crdFiles.flatMap(definitionsIn);
  const kinds = new Set(definitions.map(({ spec }) => `${spec.group}/${spec.names.kind}`));
  const examples = paths
    .flatMap((path) => objectsIn(read(path)))
    .filter(({ group, kind }) => kinds.has(`${group}/${kind}`))
    .filter(({ document }) => !document.templated && document.problems.length === 0)
    .map(({ root }) => stringifyJson(root.value));
  return { name, crdFiles, definitions, examples: [...new Set(examples)].map((text) => JSON.parse(text)) };
}

export const ownOperator = (): Operator =>
  operatorIn('Our own', fileURLToPath(new URL('own', import.meta.url)), 'definitions.yaml');

/** Those that are checked out in the folder that `KUBEFIT_OPERATORS` names. */
export function* publicOperators(): Generator<Operator> {
  const parent = process.env['KUBEFIT_OPERATORS'];
  const present = parent ? readdirSync(parent) : [];
  for (const [name, folder, crds] of PUBLIC)
    if (parent && present.includes(folder)) yield operatorIn(name, join(parent, folder), crds);
}
