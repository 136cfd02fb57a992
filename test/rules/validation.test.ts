import { describe, expect, test } from 'vitest';
import { checkFindings, checkFix } from '../support/check';

const pod = (spec, container = '') =>
  `apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  containers:\n    - name: main\n      image: app\n` +
  [container && `      ${container}\n`, spec && `  ${spec}\n`].join('');

const deployment = (spec, podSpec = 'containers: [{name: main, image: app}]') =>
  `apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: d}\nspec:\n  ${spec}\n` +
  `  template:\n    metadata: {labels: {app: web}}\n    spec: {${podSpec}}\n`;

const cronJob = (spec) =>
  `apiVersion: batch/v1\nkind: CronJob\nmetadata: {name: c}\nspec:\n  ${spec}\n` +
  '  jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: app}]}}}}\n';

const claim = (devices) =>
  `apiVersion: resource.k8s.io/v1\nkind: ResourceClaim\nmetadata: {name: c}\nspec:\n  devices: {${devices}}\n`;

describe('user namespaces', () => {
  test('each host namespace and block device is a conflict of its own', () => {
    const spec = 'hostUsers: false\n  hostIPC: true\n  volumes: [{name: d, persistentVolumeClaim: {claimName: d}}]';
    checkFindings(pod(spec, 'volumeDevices: [{name: d, devicePath: /dev/d}]'), [
      ['user-namespace-conflict', 'volumeDevices', 'raw block devices'],
      ['user-namespace-conflict', 'true', "the host's IPC objects"],
    ]);
  });

  test('the host network needs its gate listed', () => {
    const source = pod('hostUsers: false\n  hostNetwork: true');
    checkFindings(source, [['user-namespace-conflict', 'true', 'UserNamespacesHostNetworkSupport']]);
    checkFindings(source, [], { settings: { featureGates: { UserNamespacesHostNetworkSupport: true } } });
  });

  test('an unmasked /proc gets its user namespace', () => {
    const container = 'securityContext: {procMount: Unmasked}';
    checkFix(pod('', container), pod('hostUsers: false', container));
  });

  test('inside a foreign kind, a conflict is a warning and the rest is left alone', () => {
    const source = `
      apiVersion: leaderworkerset.x-k8s.io/v1
      kind: LeaderWorkerSet
      metadata: {name: serve}
      spec:
        leaderWorkerTemplate:
          workerTemplate:
            spec: {hostUsers: false, hostPID: true, containers: [{name: Not_A_Label}]}
    `;
    const [finding] = checkFindings(source, [['user-namespace-conflict', 'true', 'its pods will be refused']]);
    expect(finding.severity).toBe('warning');
  });
});

describe('one mistake, one finding', () => {
  test.each([
    ['a misspelled required field', pod('').replace('image', 'imaeg'), 'unknown-field', 'imaeg'],
    [
      'a misspelled list of volumes',
      pod('volume: [{name: v}]', 'volumeMounts: [{name: v, mountPath: /v}]'),
      'unknown-field',
      'volume',
    ],
    ['a stray key in a volume', pod('volumes: [{name: v, emptyDir: {}, readOnly: true}]'), 'unknown-field', 'readOnly'],
    ['a mistyped required field', pod('', 'ports: [{containerPort: "80"}]'), 'wrong-type', '"80"'],
    ['a bad operator', pod('tolerations: [{operator: Exist}]'), 'invalid-enum', 'Exist'],
    ['a bad volume name', pod('volumes: [{name: V}]', 'volumeMounts: [{name: v, mountPath: /v}]'), 'invalid-name', 'V'],
  ])('%s', (_, source, rule, text) => {
    checkFindings(source, [[rule, text]]);
  });
});

describe('unknown is not wrong', () => {
  test.each([
    ['a name', pod('hostname: ${HOST}')],
    ['a declared volume', pod('volumes: [{name: "${NAME}"}]', 'volumeMounts: [{name: v, mountPath: /v}]')],
    ['a limit', pod('', 'resources: {requests: {example.com/gpu: 1}, limits: {example.com/gpu: "${GPUS}"}}')],
    ['a selected label', deployment('selector: {matchLabels: {app: "${APP}"}}')],
    ['hostUsers', pod('hostUsers: ${SHARED}', 'securityContext: {procMount: Unmasked}')],
  ])('%s', (_, source) => {
    checkFindings(source, []);
  });

  test('a patch is checked for bad values only', () => {
    const patch = 'apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: d}\nspec: {replicas: -1}\n';
    checkFindings({ 'patch.yaml': patch, 'kustomization.yaml': 'patches: [{path: patch.yaml}]\n' }, [
      ['invalid-value', '-1'],
    ]);
  });
});

describe('messages say what to write', () => {
  test.each([
    [pod('', 'resources: {limits: {gpu: 1}}'), 'invalid-resources', 'gpu', 'nvidia.com/gpu'],
    [
      pod('', 'resources: {limits: {storage: 1Gi}}'),
      'invalid-resources',
      'storage',
      'Did you mean `ephemeral-storage`?',
    ],
    [
      pod('', 'env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.labels.app}}}]'),
      'invalid-value',
      'metadata.labels.app',
      "metadata.labels['app']",
    ],
    [pod('hostAliases: [{ip: 010.0.0.1}]'), 'invalid-value', '010.0.0.1', 'without leading zeros'],
    [cronJob('schedule: 0 0 * * 7'), 'invalid-value', '0 0 * * 7', 'day of the week, which runs from 0 to 6'],
    [
      cronJob('schedule: "@daily"\n  timeZone: europe/paris'),
      'invalid-value',
      'europe/paris',
      'Did you mean `Europe/Paris`?',
    ],
    [claim('constraints: [{matchAttribute: numa}]'), 'invalid-name', 'numa', 'its domain in front'],
    [claim('requests: [{name: gpu}]'), 'missing-field', 'name', '`exactly` or `firstAvailable`'],
  ])('%#: %s', (source, rule, text, message) => {
    checkFindings(source, [[rule, text, message]]);
  });
});

describe('fixes', () => {
  const mount = (name) => `volumeMounts: [{name: ${name}, mountPath: /v}]`;
  const probe = (port) => `livenessProbe: {tcpSocket: {port: ${port}}}`;
  const request = 'requests: [{name: gpu, exactly: {deviceClassName: gpu}}]';
  const config = (name) =>
    `${request}, config: [{requests: [${name}], opaque: {driver: d.example.com, parameters: {}}}]`;

  test.each([
    ['a name', pod('hostname: modelServer_1'), pod('hostname: model-server-1')],
    ['a near miss', pod('volumes: [{name: cache}]', mount('cahce')), pod('volumes: [{name: cache}]', mount('cache'))],
    ['a request name', claim(config('gpus')), claim(config('gpu'))],
    ['a quoted port', pod('', probe('"8080"')), pod('', probe('8080'))],
    [
      'a decimal mode',
      pod('volumes: [{name: v, configMap: {name: c, defaultMode: 644}}]'),
      pod('volumes: [{name: v, configMap: {name: c, defaultMode: 420}}]'),
    ],
    [
      'a limit that must equal its request',
      pod('', 'resources: {requests: {example.com/gpu: 2}, limits: {cpu: 1}}'),
      pod('', 'resources: {requests: {example.com/gpu: 2}, limits: {cpu: 1, example.com/gpu: 2}}'),
    ],
    ['an empty selector', deployment('selector: {matchLabels: {}}'), deployment('selector: {matchLabels: {app: web}}')],
  ])('%s', (_, source, expected) => {
    checkFix(source, expected);
    checkFindings(expected, []);
  });
});
