// A base with overlays, whose patches come in every form that Kustomize takes.
import { stringify } from 'yaml';
import { Random } from '../random';
import { baseOf } from './bases';

const yaml = (value, options = {}) => stringify(value, { aliasDuplicateObjects: false, lineWidth: 0, ...options });
const REFERENCES = {
  nameReference: [
    {
      kind: 'ResourceClaimTemplate',
      fieldSpecs: [{ kind: 'Deployment', path: 'spec/template/spec/resourceClaims/resourceClaimTemplateName' }],
    },
  ],
};

function identityOf({ apiVersion, kind, metadata: { name } }) {
  const [group, version] = apiVersion.split('/');
  return { group, version, kind, name };
}

class Overlay {
  readonly kustomization: Record<string, unknown>;
  private count = 0;

  constructor(
    private readonly random: Random,
    private readonly folder: string,
    private readonly files: Record<string, string>,
    /** What the kustomizations below have put before each name. */
    private readonly prefix: string,
    fields,
  ) {
    this.kustomization = { ...fields };
  }

  private add(key, item) {
    ((this.kustomization[key] ??= []) as unknown[]).push(item);
  }

  private file(text) {
    const name = `part-${this.count++}.yaml`;
    this.files[`${this.folder}/${name}`] = text;
    return name;
  }

  private target(object) {
    const { group, version, kind, name: written } = identityOf(object);
    const name = this.random.pick([written, this.prefix + written]);
    return this.random.weighted<object>([
      [6, { kind, name }],
      [4, { group, version, kind, name }],
      [2, { kind }],
      [1, { group, version, kind }],
      [1, { name }],
      [1, { kind, name: `.*${written.slice(-3)}` }],
      [1, { kind, labelSelector: `part=${written}` }],
    ]);
  }

  private text(value) {
    const { random } = this;
    return random.chance(0.15) ? JSON.stringify(value) : yaml(value, { indentSeq: random.chance(0.5) });
  }

  private patch(text, target) {
    const { random } = this;
    const entry = { ...(random.chance(0.5) ? { patch: text } : { path: this.file(text) }), ...(target && { target }) };
    const transformer = {
      apiVersion: 'builtin',
      kind: 'PatchTransformer',
      metadata: { name: `t${this.count++}` },
      ...entry,
    };
    if (random.chance(0.85)) this.add('patches', entry);
    else this.add('transformers', random.chance(0.7) ? this.file(yaml(transformer)) : yaml(transformer));
  }

  amend({ object, merges, operations, fieldPaths }) {
    const { random } = this;
    const { apiVersion, kind, metadata } = object;
    const form = random.weighted([[5, 'merge'], [6, 'operations'], [fieldPaths.length && 1.5, 'replacement']]); // prettier-ignore
    if (form === 'merge') {
      const target = random.chance(0.3) ? this.target(object) : undefined;
      const name = target
        ? random.pick([metadata.name, 'any'])
        : random.pick([metadata.name, this.prefix + metadata.name]);
      const text = this.text({ apiVersion, kind, metadata: { name }, ...random.pick<object>(merges) });
      if (target || random.chance(0.8)) this.patch(text, target);
      else this.add('patchesStrategicMerge', random.chance(0.5) ? this.file(text) : text);
    } else if (form === 'operations') {
      const text = this.text(random.pick(operations));
      if (random.chance(0.85)) this.patch(text, this.target(object));
      else this.add('patchesJson6902', { target: identityOf(object), path: this.file(text) });
    } else {
      const select = random.pick([{ kind, name: metadata.name }, identityOf(object)]);
      const source = random.pick([{ kind: 'ServiceAccount' }, { kind: 'ResourceClaimTemplate', name: 'two-gpus' }]);
      const replacement = { source, targets: [{ select, fieldPaths: [random.pick(fieldPaths)] }] };
      this.add('replacements', random.chance(0.7) ? replacement : { path: this.file(yaml(replacement)) });
    }
  }

  finish(resources, mayRename) {
    const { random, kustomization } = this;
    for (let i = random.int(1, 3); i > 0; i--) this.amend(random.pick(resources));
    if (random.chance(0.2)) kustomization.namespace = this.folder;
    if (random.chance(0.2)) this.add('labels', { pairs: { env: this.folder }, includeSelectors: random.chance(0.5) });
    if (mayRename && random.chance(0.3)) {
      kustomization.namePrefix = `${this.folder}-`;
      if (random.chance(0.7)) this.add('configurations', this.file(yaml(REFERENCES)));
    }
    const quoted = random.chance(0.15) ? { blockQuote: false } : {};
    this.files[`${this.folder}/kustomization.yaml`] = yaml(kustomization, { indentSeq: random.chance(0.5), ...quoted });
    return kustomization.namePrefix ?? '';
  }
}

export interface Case {
  readonly files: Record<string, string>;
  readonly overlays: readonly string[];
}

export function generate(seed: number, index: number): Case {
  const random = new Random('overlays', seed, index);
  const resources = baseOf(random);
  const objects = [
    ...resources.map(({ object }) => object),
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: { name: 'runner' } },
  ];
  const texts = random.chance(0.5)
    ? objects.map((each) => yaml(each))
    : [objects.map((each) => yaml(each)).join('---\n')];
  const files = Object.fromEntries(texts.map((text, i) => [`base/object-${i}.yaml`, text]));
  files['base/kustomization.yaml'] = yaml({ resources: texts.map((_, i) => `object-${i}.yaml`) });

  const hasComponent = random.chance(0.25);
  const component = { apiVersion: 'kustomize.config.k8s.io/v1alpha1', kind: 'Component' };
  if (hasComponent) new Overlay(random, 'extra', files, '', component).finish(resources, false);
  const uses = { resources: ['../base'], ...(hasComponent && { components: ['../extra'] }) };
  const prefix = new Overlay(random, 'prod', files, '', uses).finish(resources, true);
  const isStacked = random.chance(0.4);
  const second = { resources: [isStacked ? '../prod' : '../base'] };
  new Overlay(random, 'edge', files, isStacked ? String(prefix) : '', second).finish(resources, true);
  if (random.chance(0.1)) for (const path of Object.keys(files)) files[path] = files[path].replaceAll('\n', '\r\n');
  return { files, overlays: ['prod', 'edge'] };
}
