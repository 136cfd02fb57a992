import type { Field } from './field';
import { podsByShape } from './owners/byShape';
import { nameIn, type PodLabels, podLabels } from './owners/labels';
import { type ForeignPlacement, placementAt, placementIn } from './owners/placement';
import { POD_OWNERS, type PodOwner } from './owners/table';
import { type PodHandling, type PodTemplate, within } from './owners/template';
import { runtimePatchesOf, TRAINER_GROUP } from './owners/trainer';

/** A pod, or a template for pods, inside an object. */
export interface PodSource extends PodHandling, PodLabels {
  /** Either may be unwritten or templated. */
  readonly spec: Field;
  readonly metadata: Field;
  /** False inside a foreign kind, where the API server accepts the outer object without judging the pod. */
  readonly builtIn: boolean;
  readonly placement: readonly ForeignPlacement[];
}

interface Holder {
  readonly group: string;
  readonly kind: string;
  readonly root: Field;
}

const OWNERS = new Map(POD_OWNERS.map((owner) => [`${owner.group}/${owner.kind}`, owner]));

/** The index lists under this type each object of another kind in which a pod spec is found by its shape. */
export const OTHER_POD_HOLDERS = { group: '*', kind: '*' };

/** Every group and kind under which objects that hold pods are looked up. */
export const POD_TYPES: readonly { readonly group: string; readonly kind: string }[] = [
  ...POD_OWNERS,
  OTHER_POD_HOLDERS,
];

/** For `Rule.kinds`. Other groups use some of these names too. */
export const POD_KINDS: readonly string[] = [...new Set(POD_OWNERS.map(({ kind }) => kind))];

export const isKnownOwner = ({ group, kind }: Omit<Holder, 'root'>): boolean => OWNERS.has(`${group}/${kind}`);

/** Many rules ask about one object before the next, so one remembered answer spares nearly all the work. */
let latest: { root: Field; pods: readonly PodSource[] } | undefined;

/** The pods that an object describes, leaving out templates that are not written. */
export function podsOf({ group, kind, root }: Holder): readonly PodSource[] {
  if (latest?.root !== root) {
    const owner = OWNERS.get(`${group}/${kind}`);
    const known = owner ? readPods(root, owner) : [];
    const read = (): PodTemplate[] =>
      podsByShape(
        group,
        root,
        known.map(({ spec }) => spec),
      );
    latest = { root, pods: !owner || owner.holdsOthers ? [...known, ...readPods(root, { kind, read })] : known };
  }
  return latest.pods;
}

export function readPods(root: Field, { kind, read, builtIn = false, suspends }: Omit<PodOwner, 'group'>): PodSource[] {
  const name = root.at('metadata', 'name');
  const enclosure = { metadata: root.get('metadata'), suspend: suspends ? root.at('spec', 'suspend') : undefined };
  return within(enclosure, read(root.get('spec'), nameIn(name)))
    .filter(({ template }) => template.isSet)
    .map(({ template, spec = template.get('spec'), added = {}, placement = [], ...handling }) => {
      const metadata = template.get('metadata');
      const operator: ForeignPlacement[] = handling.isPartial
        ? [{ what: 'operator', key: kind, value: undefined }]
        : [];
      return {
        ...handling,
        ...podLabels(metadata.get('labels'), added, `${kind} ${name.string ?? ''}`),
        spec,
        metadata,
        builtIn,
        placement: [
          ...placement,
          ...placementIn(metadata),
          ...placementAt(spec.get('schedulerName'), 'scheduler'),
          ...operator,
        ],
      };
    });
}

/** A pod spec's init, regular and ephemeral containers, in that order. `parent.key` tells which one is. */
export function containersOf(spec: Field): Field[] {
  return spec
    .get('initContainers')
    .items()
    .concat(spec.get('containers').items(), spec.get('ephemeralContainers').items());
}

/** Every item of a list of claims that an object writes for its pods, or for a PodGroup's. */
export function claimEntriesOf(object: Holder): Field[] {
  const { group, kind, root } = object;
  if (kind === 'PodGroup') return group === 'scheduling.k8s.io' ? root.select('spec', 'resourceClaims', '*') : [];
  if (group !== TRAINER_GROUP || kind !== 'TrainJob')
    return [
      ...podsOf(object).flatMap(({ spec }) => spec.get('resourceClaims').items()),
      ...(group === 'batch' ? root.select('spec', 'scheduling', 'resourceClaims', '*') : []),
    ];
  return [
    ...runtimePatchesOf(root)
      .flatMap((patch) => patch.select('spec', 'replicatedJobs', '*'))
      .flatMap((job) => job.select('template', 'spec', 'template', 'spec', 'resourceClaims', '*')),
    ...root.select('spec', 'trainer', 'resourceClaimsPerNode', '*'),
  ];
}
