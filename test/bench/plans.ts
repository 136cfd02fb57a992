import assert from 'node:assert/strict';
import { Planning } from '../../server/src/service/planning';
import { finish } from '../../server/src/base/steps';
import { documents } from '../preview/fixtures';
import { project } from '../support/project';
import { busyCluster } from './busyCluster';
import { fleet, fleetClaim } from './fleet';
import { atMost, smallerBy } from './measure';

/** GPUs a pod, and the share of all pods. */
const WORKLOADS = { embed: [1, 0.5], rank: [1, 0.2], chat: [2, 0.2], tune: [3, 0.1] };

function idleCluster(size) {
  const { classes, slices, nodes } = fleet(size);
  const status = { allocatable: { cpu: '96', memory: '1Ti', pods: '110' } };
  const zoned = nodes.map((node, i) => {
    const metadata = node.metadata as { labels: object };
    return {
      ...node,
      metadata: { ...metadata, labels: { ...metadata.labels, 'topology.kubernetes.io/zone': `zone-${i % 3}` } },
      status,
    };
  });
  // Were there a node for each pod, the plan would need to try no order.
  const cordoned = zoned.map((node, i) => (i % 50 === 0 ? { ...node, spec: { unschedulable: true } } : node));
  return [{ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'ml' } }, ...classes, ...cordoned, ...slices];
}

function claimSpec(count) {
  const { spec } = fleetClaim('30Gi') as { spec: { devices: { requests: { exactly: object }[] } } };
  return {
    devices: { requests: spec.devices.requests.map((one) => ({ ...one, exactly: { ...one.exactly, count } })) },
  };
}

function podSpec(gpus, source) {
  const resources = { requests: { cpu: String(2 * gpus), memory: `${16 * gpus}Gi` }, claims: [{ name: 'gpu' }] };
  return { containers: [{ name: 'main', image: 'main:1', resources }], resourceClaims: [{ name: 'gpu', ...source }] };
}

const named = (apiVersion, kind, name, more) => ({ apiVersion, kind, metadata: { name, namespace: 'ml' }, ...more });

function manifests(pods) {
  return Object.entries(WORKLOADS).flatMap(([name, [gpus, share]]) => {
    const template = { metadata: { labels: { app: name } }, spec: podSpec(gpus, { resourceClaimTemplateName: name }) };
    return [
      named('resource.k8s.io/v1', 'ResourceClaimTemplate', name, { spec: { spec: claimSpec(gpus) } }),
      named('apps/v1', 'Deployment', name, {
        spec: { replicas: pods * share, selector: { matchLabels: { app: name } }, template },
      }),
    ];
  });
}

/** The same pods as their controllers would make them, so that the scheduler alone is timed. */
async function schedulerMs(referee, cluster, count) {
  const [inventory, pods] = [[...cluster], []];
  for (const [app, [gpus, share]] of Object.entries(WORKLOADS)) {
    const template = { metadata: { labels: { app } }, spec: podSpec(gpus, { resourceClaimName: app }) };
    inventory.push(named('apps/v1', 'ReplicaSet', app, { spec: { selector: { matchLabels: { app } }, template } }));
    const ownerReferences = [{ apiVersion: 'apps/v1', kind: 'ReplicaSet', name: app, uid: app, controller: true }];
    for (let i = 0; i < count * share; i++) {
      const name = `${app}-${i}`;
      inventory.push(named('resource.k8s.io/v1', 'ResourceClaim', name, { spec: claimSpec(gpus) }));
      const metadata = { name, namespace: 'ml', labels: { app }, ownerReferences };
      pods.push({ apiVersion: 'v1', kind: 'Pod', metadata, spec: podSpec(gpus, { resourceClaimName: name }) });
    }
  }
  const { processorMs, bound } = await referee.timePlacement({ inventory, pods });
  return { processorMs, bound };
}

/** Processor time for all that `kubefit plan` says, once the inventory is loaded. */
export function planMs(cluster, pods) {
  const files = {
    'apps.yaml': documents(manifests(pods)),
    'cluster.yaml': documents(cluster),
    '.kubefit.yaml': 'inventory: cluster.yaml',
  };
  const { service, path } = project(files);
  finish(service.loadAround(path));
  const before = process.cpuUsage();
  const { verdict, workloads, remedies } = Planning.of([service.contextOf(path)]).result();
  const { user, system } = process.cpuUsage(before);
  return {
    ms: (user + system) / 1000,
    verdict,
    remedies,
    placed: workloads.reduce((sum, { placed }) => sum + placed, 0),
  };
}

export const CLUSTERS = { idle: idleCluster, busy: busyCluster };

export async function planRows(referee) {
  const rows = [];
  for (const [name, make] of Object.entries(CLUSTERS)) {
    const cluster = make(1000);
    const [ours, theirs] = [planMs(cluster, 1000), await schedulerMs(referee, cluster, 1000)];
    if (ours.verdict === 'fits') assert.equal(theirs.bound, 1000);
    const large = planMs(make(5000), 10_000);
    rows.push(
      smallerBy(
        20,
        `1,000 pods on 1,000 ${name} nodes (${ours.verdict}), against the scheduler in one order`,
        ours.ms,
        theirs.processorMs,
      ),
      atMost(10, `10,000 pods on 5,000 ${name} nodes (${large.verdict}), against that plan`, large.ms, ours.ms),
    );
  }
  return rows;
}
