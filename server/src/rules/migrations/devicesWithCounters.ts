import { RESOURCE_GROUP } from '../../kube/claims';
import { sliceCountOf } from '../../kube/slices';
import type { ValueMap } from '../../kube/value';
import type { KubeObject } from '../../manifest/objects';
import { isNearby } from '../../workspace/certainty';
import { slicesBeside } from '../../workspace/references';
import type { Scope } from '../../workspace/scope';
import type { Rule } from '../rule';
import { metadataBeside } from './gangObjects';
import { type Offer, reportWith, Rewrite } from './rewrite';

const SHARED_FIELDS = ['driver', 'nodeName', 'nodeSelector', 'allNodes', 'perDeviceNodeSelection'];

export const devicesWithCounters: Rule = {
  name: 'devices-with-counters',
  severity: 'error',
  kinds: ['ResourceSlice'],
  manual: {
    summary: 'A slice with both `devices` and `sharedCounters`, which 1.34 was the last to allow.',
    details:
      'The fix moves the counters into a new slice and raises `resourceSliceCount` in every slice of the pool, so it needs them all in one folder.',
    example: `apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata:
  name: node-a-cards
spec:
  driver: cards.example.org
  nodeName: node-a
  pool: { name: node-a, generation: 1, resourceSliceCount: 1 }
  sharedCounters:
    - name: card-0
      counters:
        memory: { value: 80Gi }
  devices:
    - name: card-0
`,
  },
  check(object, context) {
    const [devices, counters] = [object.root.at('spec', 'devices'), object.root.at('spec', 'sharedCounters')];
    if (!Array.isArray(devices.value) || !Array.isArray(counters.value)) return;
    if (!context.target.release.behaviour.countersInOwnSlices) return;
    // With the gate off, the server drops the counters and accepts the rest.
    if (context.target.gateState('DRAPartitionableDevices') === 'off') return;
    const empty = [counters, devices].find((list) => list.items().length === 0);
    const offer = empty
      ? { rewrite: new Rewrite().remove(empty), title: `Remove the empty ${empty.key}` }
      : split(object, context.scope);
    const message =
      'Since 1.35 a slice holds `devices` or `sharedCounters`, never both. Give the counters a slice of their own in the same pool.';
    reportWith(context, counters, message, { on: 'key', covers: [counters], ...offer });
  },
};

function poolOf(slice: KubeObject, scope: Scope): readonly KubeObject[] {
  const pool = slicesBeside(slice, scope);
  const inFile = pool.filter(({ document }) => document.file === slice.document.file);
  return inFile.length === sliceCountOf(slice) ? inFile : pool;
}

function split(slice: KubeObject, scope: Scope): Offer {
  const [rewrite, title] = [new Rewrite(), 'Move sharedCounters into a slice of their own'];
  const spec = slice.root.get('spec');
  const pool = poolOf(slice, scope);
  const count = spec.at('pool', 'resourceSliceCount');
  if (count.number !== pool.length || !pool.includes(slice))
    return {
      title,
      rewrite: rewrite.block(
        '`resourceSliceCount` must rise in every slice of the pool, and the slices in view do not add up to it',
      ),
    };

  const copied = SHARED_FIELDS.flatMap((key) => spec.select(key)).map(({ key, value }) => [key, value]);
  const poolValue = { ...(spec.get('pool').value as ValueMap), resourceSliceCount: pool.length + 1 };
  const prefix = slice.root.at('metadata', 'generateName').string;
  if (!slice.name && !prefix) rewrite.block('the slice has no name to derive another from');
  const name = `${slice.name}-counters`;
  const namesake = scope.find(RESOURCE_GROUP, 'ResourceSlice', name);
  if (slice.name && namesake && isNearby(slice, namesake)) rewrite.block(`another slice is already called \`${name}\``);
  const metadata = slice.name ? metadataBeside(slice, name) : { generateName: `${prefix}counters-` };
  const value = {
    apiVersion: slice.apiVersion,
    kind: slice.kind,
    metadata,
    spec: { ...Object.fromEntries(copied), pool: poolValue },
  };
  rewrite.set(count, pool.length + 1);
  rewrite.add({
    op: 'add-document',
    value,
    take: [{ path: spec.get('sharedCounters').path, to: ['spec', 'sharedCounters'] }],
  });
  const elsewhere = pool
    .filter((other) => other !== slice)
    .map(({ document, root }) => ({
      document,
      edits: new Rewrite().set(root.at('spec', 'pool', 'resourceSliceCount'), pool.length + 1).edits,
    }));
  return { rewrite, title, elsewhere };
}
