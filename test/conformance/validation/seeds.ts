import { readFileSync, readdirSync } from 'node:fs';
import { parseAllDocuments } from 'yaml';

export const AREAS = {
  dra: 'DRA',
  workloads: 'Workloads',
  'user-namespaces': 'User namespaces',
  pods: 'Pod specs',
  controllers: 'Controllers',
  services: 'Services',
  others: 'Other everyday kinds',
  administration: 'Cluster administration',
};
export type Area = keyof typeof AREAS;

/** Parsed JSON, which the mutator reshapes freely. */
export type Json = any; // eslint-disable-line @typescript-eslint/no-explicit-any

export interface Seed {
  area: Area;
  /** The same content in other API versions, or inside each kind that holds pods. The first is as written. */
  forms: Json[];
}

function inOlderVersions(object: Json): Json[] {
  const flat = structuredClone({ ...object, apiVersion: 'resource.k8s.io/v1beta1' });
  const claim = (flat.spec.spec ?? flat.spec).devices;
  if (flat.kind === 'ResourceSlice')
    flat.spec.devices &&= flat.spec.devices.map(({ name, ...basic }: Json) => ({ name, basic }));
  else if (claim) claim.requests = claim.requests.map(({ exactly, ...request }: Json) => ({ ...request, ...exactly }));
  return [{ ...object, apiVersion: 'resource.k8s.io/v1beta2' }, flat];
}

function inControllers({ metadata, spec }: Json): Json[] {
  const labels = { app: 'seed' };
  const { activeDeadlineSeconds, restartPolicy, ...lasting } = spec;
  const template = (podSpec: Json): Json => ({
    metadata: { labels: { ...metadata.labels, ...labels }, annotations: metadata.annotations },
    spec: podSpec,
  });
  const controlled = { selector: { matchLabels: labels }, template: template(lasting) };
  const job = { template: template({ ...spec, restartPolicy: 'OnFailure' }) };
  const contents: [apiVersion: string, kind: string, content: Json][] = [
    ['v1', 'PodTemplate', { template: template(spec) }],
    ['v1', 'ReplicationController', { spec: { ...controlled, selector: labels } }],
    ['apps/v1', 'Deployment', { spec: controlled }],
    ['apps/v1', 'ReplicaSet', { spec: controlled }],
    ['apps/v1', 'StatefulSet', { spec: controlled }],
    ['apps/v1', 'DaemonSet', { spec: controlled }],
    ['batch/v1', 'Job', { spec: job }],
    ['batch/v1', 'CronJob', { spec: { schedule: '@daily', jobTemplate: { spec: job } } }],
  ];
  return contents.map(([apiVersion, kind, content]) => ({ apiVersion, kind, metadata: { name: 'seed' }, ...content }));
}

function formsOf(object: Json): Json[] {
  if (object.apiVersion === 'scheduling.k8s.io/v1beta1')
    return [object, { ...object, apiVersion: 'scheduling.k8s.io/v1alpha3' }];
  if (object.apiVersion === 'resource.k8s.io/v1' && object.kind !== 'DeviceTaintRule')
    return [object, ...inOlderVersions(object)];
  if (object.kind === 'Pod') return [object, ...inControllers(object)];
  if (object.kind !== 'Job' || object.spec.manualSelector) return [object];
  return [object, { ...object, kind: 'CronJob', spec: { schedule: '@daily', jobTemplate: { spec: object.spec } } }];
}

/** Manifests that the server accepts with every gate on. */
export function loadSeeds(folder = new URL('seeds/', import.meta.url)): Seed[] {
  return readdirSync(folder)
    .sort()
    .flatMap((file) =>
      parseAllDocuments(readFileSync(new URL(file, folder), 'utf8')).map((document) => ({
        area: file.replace('.yaml', '') as Area,
        forms: JSON.parse(JSON.stringify(formsOf(document.toJS()))),
      })),
    );
}
