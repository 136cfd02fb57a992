import { Planning } from '../../server/src/service/planning';
import { deployment, deviceClass, documents, nodeWith, request, slice, template } from '../preview/fixtures';
import { project } from '../support/project';

export const GPU = 'example.org/card';

const labelled = (node, labels = {}) => ({
  ...node,
  metadata: { ...node.metadata, labels: { 'kubernetes.io/hostname': node.metadata.name, ...labels } },
});

/** Nodes `n1`, `n2` and so on, with this many cards each from a device plugin. */
export const pluginNodes = (...cards) =>
  cards.map((count, i) => labelled(nodeWith(`n${i + 1}`, { [GPU]: String(count) }), { zone: `z${i % 2}` }));

/** The same with a DRA driver. */
export const draNodes = (...cards) => [
  deviceClass(),
  ...cards.flatMap((count, i) => [labelled(nodeWith(`n${i + 1}`)), slice(`n${i + 1}`, count)]),
];

export function app(name, replicas, spec = {}, kind = 'Deployment') {
  const labels = { app: name };
  const made = deployment(replicas, spec);
  const template = { ...made.spec.template, metadata: { labels } };
  return { ...made, kind, metadata: { name }, spec: { replicas, selector: { matchLabels: labels }, template } };
}

export const limits = (cards, more = {}) => ({ resourceClaims: [], limits: { [GPU]: cards, ...more } });
export const limited = (name, replicas, cards, spec = {}) => app(name, replicas, { ...limits(cards), ...spec });

export function claiming(name, replicas, count) {
  const own = { ...template([request({ count })]), metadata: { name } };
  return [app(name, replicas, { resourceClaims: [{ name: 'c', resourceClaimTemplateName: name }] }), own];
}

export function job(name, parallelism, cards, spec = {}) {
  const { template } = limited(name, 1, cards, { ...spec, restartPolicy: 'Never' }).spec;
  return { apiVersion: 'batch/v1', kind: 'Job', metadata: { name }, spec: { parallelism, template } };
}

/** A running pod of a controller. */
export function resident(owner, serial, nodeName, spec, kind = 'ReplicaSet') {
  const ownerReferences = [
    { apiVersion: 'apps/v1', kind, name: kind === 'ReplicaSet' ? `${owner}-abc` : owner, uid: 'r', controller: true },
  ];
  const labels = { app: owner, 'pod-template-hash': 'abc' };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: `${owner}-${serial}`, uid: `${owner}-${serial}`, labels, ownerReferences },
    spec: app(owner, 1, { ...spec, nodeName }).spec.template.spec,
    status: { phase: 'Running' },
  };
}

export const filesOf = (apps, cluster, more = {}) => ({
  'apps.yaml': documents(...apps),
  'cluster.yaml': documents(...cluster),
  ...more,
});

export function planningOf(files, whatIf = {}) {
  const { service, path } = project(files);
  return Planning.of([service.contextOf(path)], whatIf);
}

/** What `kubefit plan` says of the first file. */
export const planOf = (apps, cluster, whatIf = {}, more = {}) =>
  planningOf(filesOf(apps, cluster, more), whatIf).result();

export const placedIn = ({ workloads }) =>
  workloads.map(({ name, placed, wanted }) => `${name} ${placed}/${wanted}`).join(', ');
export const remediesIn = ({ remedies }) => remedies.map(({ description }) => description);
