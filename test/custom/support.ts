import { stringify } from 'yaml';

export const SPEC = {
  type: 'object',
  required: ['model'],
  properties: {
    model: { type: 'string', description: 'The model to serve, such as <org>/$(NAME).' },
    min: { type: 'integer', default: 1 },
    max: { type: 'integer', default: 4 },
    mode: { type: 'string', enum: ['Fast', 'Exact'] },
  },
  'x-kubernetes-validations': [
    { rule: 'self.min <= self.max', fieldPath: '.min', messageExpression: "'must be at most %d'.format([self.max])" },
  ],
};

/** The text of a CRD for the kind Pool. Each of `versions` is laid over a served `v1` with this `spec`. */
export function crd(spec = SPEC, versions = [{}]) {
  const schema = () => ({ openAPIV3Schema: { type: 'object', properties: { spec: structuredClone(spec) } } });
  return stringify({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: 'pools.example.com' },
    spec: {
      group: 'example.com',
      names: { kind: 'Pool', plural: 'pools' },
      scope: 'Namespaced',
      versions: versions.map((version, i) => ({
        name: 'v1',
        served: true,
        storage: i === 0,
        schema: schema(),
        ...version,
      })),
    },
  });
}

export const withProperties = (properties) => ({ ...SPEC, properties: { ...SPEC.properties, ...properties } });

export const pool = (spec, version = 'v1') =>
  `apiVersion: example.com/${version}\nkind: Pool\nmetadata:\n  name: chat\nspec:\n  ${spec.replaceAll('\n', '\n  ')}\n`;

/** A workspace whose configuration names the CRD. */
export const named = (main, definition = crd()) => ({
  'main.yaml': main,
  '.kubefit.yaml': 'crds: [vendor/*.yaml]\n',
  'vendor/pools.yaml': definition,
});
