import { expect, test } from 'vitest';
import { findingsOf } from '../support/check';

const object = (apiVersion, kind, content, metadata = '') =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: {name: a, ${metadata}}\n${content}\n`;
const pod = (spec, annotation = '') =>
  object('v1', 'Pod', `spec: {containers: [{name: a, image: a}], ${spec}}`, `annotations: {${annotation}}`);
const secret = (type, content) => object('v1', 'Secret', `type: kubernetes.io/${type}\n${content}`);
const poolRequest = (driver) =>
  object('resource.k8s.io/v1alpha3', 'ResourcePoolStatusRequest', `spec: {driver: ${driver}}`);
const block = (cidr, except) =>
  object(
    'networking.k8s.io/v1',
    'NetworkPolicy',
    `spec: {egress: [{to: [{ipBlock: {cidr: '${cidr}', except: ['${except}']}}]}]}`,
  );
const autoscaler = (spec) =>
  object(
    'autoscaling/v2',
    'HorizontalPodAutoscaler',
    `spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2, ${spec}}`,
  );
const TOLERATIONS = 'scheduler.alpha.kubernetes.io/tolerations';

const errorsOf = (source) =>
  findingsOf(source, { settings: { featureGates: { HPAScaleToZero: true } } })
    .filter(({ severity }) => severity === 'error')
    .map(({ message }) => message);

// Each is the refused manifest, its nearest accepted neighbour, and a part of the message.
test.each([
  ['the driver of a pool status request', poolRequest('a'.repeat(254)), poolRequest('a'.repeat(253)), 'limit is 253'],
  [
    'an empty list on Windows',
    pod('os: {name: windows}, securityContext: {supplementalGroups: []}'),
    pod('os: {name: windows}, securityContext: {sysctls: []}'),
    'not allowed',
  ],
  [
    'claims of a mirror pod',
    pod('nodeName: a, resourceClaims: [{name: a, resourceClaimName: a}]', 'kubernetes.io/config.mirror: x'),
    pod('nodeName: a', 'kubernetes.io/config.mirror: x'),
    'mirror pod',
  ],
  ['tolerations in an annotation', pod('', `${TOLERATIONS}: '{}'`), pod('', `${TOLERATIONS}: '[]'`), 'a list in JSON'],
  [
    'registry credentials as text',
    secret('dockercfg', "stringData: {.dockercfg: '[]'}"),
    secret('dockercfg', "data: {.dockercfg: eA==}\nstringData: {.dockercfg: '{}'}"),
    'JSON object',
  ],
  [
    'registry credentials encoded twice',
    secret('dockerconfigjson', 'data: {.dockerconfigjson: ZTMwPQ==}'),
    secret('dockerconfigjson', 'data: {.dockerconfigjson: e30=}'),
    'encoded once',
  ],
  [
    'an empty key',
    secret('ssh-auth', "stringData: {ssh-privatekey: ''}"),
    secret('tls', "stringData: {tls.crt: '', tls.key: ''}"),
    'must not be empty',
  ],
  [
    'an exception as large as its block',
    block('10.0.0.0/8', '10.0.0.0/8'),
    block('10.0.0.0/8', '10.128.0.0/9'),
    'smaller network',
  ],
  ['an exception of the other family', block('::/0', '10.0.0.0/8'), block('::/0', 'fd00::/8'), 'smaller network'],
  [
    'scaling to zero',
    autoscaler('minReplicas: 0'),
    autoscaler(
      'minReplicas: 0, metrics: [{type: External, external: {metric: {name: a}, target: {type: Value, value: 1}}}]',
    ),
    'Scaling to 0',
  ],
  [
    'scaling policies',
    autoscaler('behavior: {scaleUp: {policies: []}}'),
    autoscaler('behavior: {scaleUp: {}}'),
    'at least one entry',
  ],
])('%s', (_, refused, accepted, message) => {
  expect(errorsOf(refused)).toEqual([expect.stringContaining(message)]);
  expect(errorsOf(accepted)).toEqual([]);
});

test('an export, with status and managed fields, has no error', () => {
  const metadata = `uid: 6f1c, resourceVersion: '12', creationTimestamp: '2026-05-01T10:00:00Z',
    finalizers: [resource.kubernetes.io/delete-protection],
    managedFields: [{manager: scheduler, operation: Update, fieldsType: FieldsV1, fieldsV1: {'f:status': {.: {}}}}]`;
  const content = `spec: {devices: {requests: [{name: gpu, exactly: {deviceClassName: gpu, allocationMode: ExactCount, count: 1}}]}}
status: {allocation: {devices: {results: [{request: gpu, driver: gpu.example.com, pool: a, device: gpu-0}]}}}`;
  expect(errorsOf(object('resource.k8s.io/v1', 'ResourceClaim', content, metadata))).toEqual([]);
});
