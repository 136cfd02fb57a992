import { stringify } from 'yaml';
import { inScratch, kubefit } from '../support/scratch';
import { startKubefit } from './editing';
import { atMost, inTurns, median, timed } from './measure';

const CRDS = 200;
const ROUNDS = 21;

const POD =
  'apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\nspec:\n  hostUser: false\n  containers:\n    - {name: a, image: a}\n';
const OBJECT = 'apiVersion: example.com/v1\nkind: Kind0\nmetadata:\n  name: a\nspec:\n  feild0: {}\n';

function schemaOf(fields) {
  const description = 'Says what this field is for, in as many words as a generated CRD does. '.repeat(3);
  const part = () => ({
    type: 'object',
    description,
    properties: { name: { type: 'string', description, maxLength: 63 }, size: { type: 'integer', description } },
    'x-kubernetes-validations': [{ rule: '!has(self.size) || has(self.name)' }],
  });
  const properties = Object.fromEntries(Array.from({ length: fields }, (_, i) => [`field${i}`, part()]));
  return { type: 'object', properties: { spec: { type: 'object', properties } } };
}

function definitionOf(fields) {
  const version = { name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: schemaOf(fields) } };
  const spec = {
    group: 'example.com',
    names: { kind: 'Kind#', plural: 'kind#s' },
    scope: 'Namespaced',
    versions: [version],
  };
  return stringify({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'kind#s.example.com' },
    spec,
  });
}

/** Four of 3 MB, and the others of 100 kB. */
function definitionFiles() {
  const [large, small] = [definitionOf(2400), definitionOf(80)];
  const file = (_, i) => [`crds/${i}.yaml`, (i % 50 === 0 ? large : small).replaceAll('#', i)];
  return Object.fromEntries(Array.from({ length: CRDS }, file));
}

async function firstDiagnostics(folder, text) {
  let client;
  const time = await timed(async () => {
    client = await startKubefit(folder);
    await client.open('main.yaml', text);
    await client.diagnostics('main.yaml', (diagnostics) => diagnostics.length === 1);
  });
  await client.stop();
  return time;
}

export function definitionRows() {
  const common = { '.kubefit.yaml': 'stock: false\n', 'main.yaml': POD };
  return inScratch({ ...common, ...definitionFiles() }, (full) =>
    inScratch(common, async (empty) => {
      const medians = async (...sides) => (await inTurns(ROUNDS, sides)).map(median);
      const inEditor = (folder, text) => () => firstDiagnostics(folder, text);
      const inShell = (folder) => () => timed(() => kubefit(folder, ['check', 'main.yaml']));
      const [pod, alone, object] = await medians(inEditor(full, POD), inEditor(empty, POD), inEditor(full, OBJECT));
      const [checked, checkedAlone] = await medians(inShell(full), inShell(empty));
      return [
        atMost(1.1, `Start to first diagnostics for a Pod, with ${CRDS} CRDs against none`, pod, alone),
        atMost(2, '`kubefit check` of that Pod, the same', checked, checkedAlone),
        atMost(5, 'Start to diagnostics for an object of a 3 MB CRD, against the lone Pod', object, alone),
      ];
    }),
  );
}
