// The objects of a generated base, in old and new versions, each with the patches that people write for it.
import type { Random } from '../random';

const CLASS = 'gpu.nvidia.com';
const selectors = [{ cel: { expression: 'device.driver == "gpu.nvidia.com"' } }];
const op = (op, path, value = undefined) => ({ op, path, ...(value === undefined ? {} : { value }) });
const head = (apiVersion, kind, name) => ({ apiVersion, kind, metadata: { name, labels: { part: name } } });

export function template(random: Random, name: string, version: string) {
  const isFlat = version === 'v1beta1';
  const request = (name, fields) => ({ name, ...(isFlat ? fields : { exactly: fields }) });
  const requests = '/spec/spec/devices/requests';
  const first = `${requests}/0${isFlat ? '' : '/exactly'}`;
  const devices = (content) => ({ spec: { spec: { devices: content } } });
  const alternatives = [
    { name: 'large', deviceClassName: CLASS },
    { name: 'small', deviceClassName: CLASS, count: 2 },
  ];
  const sameRoot = (...requests) => [{ requests, matchAttribute: 'resource.kubernetes.io/pcieRoot' }];
  const dotted = `spec.spec.devices.requests.${random.pick(['0', '[name=card]', '*'])}${isFlat ? '' : '.exactly'}`;
  return {
    object: {
      ...head(`resource.k8s.io/${version}`, 'ResourceClaimTemplate', name),
      ...devices({
        requests: [
          request('card', { deviceClassName: CLASS, ...(random.chance(0.7) && { count: 1 }) }),
          { name: 'spare', firstAvailable: alternatives },
        ],
      }),
    },
    merges: [
      devices({ requests: [request('card', { deviceClassName: CLASS, count: 4, selectors })] }),
      devices({
        requests: [request('nic', { deviceClassName: 'dranet' }), request('card', { deviceClassName: CLASS })],
      }),
      devices({ constraints: sameRoot('card', 'spare/small') }),
    ],
    operations: [
      [op('add', `${first}/count`, 2)],
      [op('replace', `${first}/deviceClassName`, 'mig.nvidia.com')],
      [op('add', `${first}/selectors`, selectors), op('add', `${first}/selectors/-`, selectors[0])],
      [op('remove', `${first}/count`)],
      [op('test', `${requests}/0/name`, 'card'), op('add', `${first}/allocationMode`, 'ExactCount')],
      [op('add', `${requests}/-`, request('nic', { deviceClassName: 'dranet', count: 2 }))],
      [op('add', `${requests}/0`, request('nic', { deviceClassName: 'dranet' })), op('add', `${first}/count`, 3)],
      [op('replace', requests, [request('card', { deviceClassName: CLASS, count: 8 })])],
      [op('add', `${requests}/1/firstAvailable/0/count`, 2)],
      [op('add', '/spec/spec/devices/constraints', sameRoot('card', 'spare/large'))],
      [op('remove', `${first}/deviceClassName`), op('add', `${requests}/0/firstAvailable`, alternatives)],
      [{ op: 'copy', from: `${first}/deviceClassName`, path: `${requests}/1/firstAvailable/0/deviceClassName` }],
    ],
    fieldPaths: [`${dotted}.deviceClassName`],
  };
}

export function deployment(random: Random) {
  const apiVersion = random.weighted([[6, 'apps/v1'], [2, 'extensions/v1beta1'], [1, 'apps/v1beta2']]); // prettier-ignore
  const account = random.pick(['serviceAccount', 'serviceAccountName']);
  const pod = (spec) => ({ spec: { template: { spec } } });
  const main = (fields) => ({ containers: [{ name: 'main', ...fields }] });
  const spec = '/spec/template/spec';
  const labels = { app: 'serve' };
  const entry = (name, template) =>
    name === 'gpu' && usesSource
      ? { name, source: { resourceClaimTemplateName: template } }
      : { name, resourceClaimTemplateName: template };
  const usesSource = random.chance(0.15);
  const env = [{ name: 'MODE', value: 'fast' }];
  return {
    object: {
      ...head(apiVersion, 'Deployment', 'serve'),
      ...(random.chance(0.3) && { metadata: { name: 'serve' } }),
      spec: {
        ...(apiVersion !== 'extensions/v1beta1' && { selector: { matchLabels: { ...labels } } }),
        template: {
          metadata: { labels },
          spec: {
            [account]: 'runner',
            ...(random.chance(0.3) && { nodeSelector: { 'beta.kubernetes.io/os': 'linux' } }),
            resourceClaims: [entry('gpu', 'one-gpu')],
            volumes: [{ name: 'cache', emptyDir: {} }],
            ...main({
              image: 'serve:1',
              env: random.chance(0.2)
                ? [...env, ...env.map((each) => ({ ...each })), { name: 'LOG', value: 'info' }]
                : env,
              volumeMounts: [{ name: 'cache', mountPath: '/cache' }],
              resources: { claims: [{ name: 'gpu', request: 'card' }] },
            }),
          },
        },
      },
    },
    merges: [
      pod(main({ image: 'serve:2' })),
      pod({ serviceAccount: 'other' }),
      pod({ serviceAccountName: 'other' }),
      pod({ nodeSelector: { 'beta.kubernetes.io/os': 'windows' } }),
      pod({ resourceClaims: [entry('gpu', 'two-gpus')] }),
      pod({ resourceClaims: [entry('gpu', 'one-gpu'), entry('extra', 'two-gpus')], ...main({ resources: { claims: [{ name: 'extra', request: 'card' }] } }) }), // prettier-ignore
      pod({ volumes: [{ name: 'cache', emptyDir: { medium: 'Memory' } }] }),
      pod({ volumes: [{ name: 'models', emptyDir: {} }] }),
      pod(main({ volumeMounts: [{ name: 'models', mountPath: '/models' }] })),
      { spec: { replicas: 3 } },
      { spec: { strategy: { type: 'Recreate' } } },
      { spec: { template: { metadata: { labels: { tier: 'gold' } } } } },
    ],
    operations: [
      [op('add', '/spec/replicas', 2)],
      [op('replace', `${spec}/${account}`, 'other')],
      [op('remove', `${spec}/${account}`)],
      [op('replace', `${spec}/containers/0/env/2/value`, 'debug')],
      [op('replace', `${spec}/nodeSelector/beta.kubernetes.io~1os`, 'windows')],
      [op('replace', `${spec}/resourceClaims/0${usesSource ? '/source' : ''}/resourceClaimTemplateName`, 'two-gpus')],
      [op('add', `${spec}/resourceClaims/-`, entry('extra', 'one-gpu'))],
      [op('add', `${spec}/containers/-`, { name: 'side', image: 'side', resources: { claims: [{ name: 'gpu', request: 'spare' }] } })], // prettier-ignore
      [op('add', `${spec}/containers/0/volumeMounts/-`, { name: 'cache', mountPath: '/again' })],
      [op('replace', `${spec}/containers/0/resources/claims/0/request`, 'spare')],
      [op('add', '/spec/strategy', { type: 'RollingUpdate' })],
    ],
    fieldPaths: [
      `spec.template.spec.${account}`,
      'spec.template.spec.containers.[name=main].volumeMounts.[name=cache].mountPath',
    ],
  };
}

function ingress(random: Random) {
  const backend = (servicePort) => ({ serviceName: 'serve', servicePort });
  const path = (path, port) => ({ path, backend: backend(port) });
  const first = '/spec/rules/0/http/paths/0';
  return {
    object: {
      ...head(random.pick(['networking.k8s.io/v1beta1', 'extensions/v1beta1']), 'Ingress', 'door'),
      spec: {
        backend: backend(80),
        rules: [{ host: 'a.example', http: { paths: [path('/', random.pick([80, 'web']))] } }],
      },
    },
    merges: [
      { spec: { backend: { servicePort: random.pick([8080, 'web']) } } },
      { spec: { backend: null } },
      { spec: { rules: [{ host: 'b.example', http: { paths: [path('/b', 81)] } }] } },
    ],
    operations: [
      [op('replace', '/spec/rules/0/host', 'c.example')],
      [op('replace', `${first}/backend/serviceName`, 'other')],
      [op('replace', `${first}/backend/servicePort`, random.pick([8080, 'metrics']))],
      [op('replace', `${first}/backend`, backend('metrics'))],
      [op('add', '/spec/rules/0/http/paths/-', path('/more', 82))],
      [op('add', `${first}/pathType`, 'Prefix')],
      [op('replace', '/spec/backend', backend(83))],
      [op('remove', '/spec/backend')],
    ],
    fieldPaths: ['spec.rules.0.host', 'spec.rules.0.http.paths.0.backend.serviceName'],
  };
}

function autoscaler() {
  const metric = (fields) => ({ type: 'Resource', resource: { name: 'cpu', ...fields } });
  const first = '/spec/metrics/0/resource';
  const scaleTargetRef = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'serve' };
  return {
    object: {
      ...head('autoscaling/v2beta1', 'HorizontalPodAutoscaler', 'scale'),
      spec: { maxReplicas: 4, scaleTargetRef, metrics: [metric({ targetAverageUtilization: 70 })] },
    },
    merges: [{ spec: { maxReplicas: 9 } }, { spec: { metrics: [metric({ targetAverageValue: '500m' })] } }],
    operations: [
      [op('replace', `${first}/targetAverageUtilization`, 50)],
      [op('remove', `${first}/targetAverageUtilization`), op('add', `${first}/targetAverageValue`, '1')],
      [op('add', '/spec/metrics/-', metric({ targetAverageValue: '2' }))],
    ],
    fieldPaths: [],
  };
}

function budget(random: Random) {
  return {
    object: {
      ...head('policy/v1beta1', 'PodDisruptionBudget', 'keep'),
      spec: { minAvailable: 1, selector: { matchLabels: random.pick([{}, { app: 'serve' }]) } },
    },
    merges: [{ spec: { minAvailable: 2 } }, { spec: { selector: { matchLabels: { tier: 'gold' } } } }],
    operations: [[op('replace', '/spec/minAvailable', 3)], [op('add', '/spec/selector/matchLabels/tier', 'gold')]],
    fieldPaths: [],
  };
}

function cronJob() {
  const pod = (spec) => ({ jobTemplate: { spec: { template: { spec } } } });
  return {
    object: {
      ...head('batch/v1beta1', 'CronJob', 'nightly'),
      spec: { schedule: '0 0 * * *', ...pod({ restartPolicy: 'Never', containers: [{ name: 'main', image: 'job' }] }) },
    },
    merges: [{ spec: pod({ containers: [{ name: 'main', args: ['--all'] }] }) }],
    operations: [[op('replace', '/spec/schedule', '0 1 * * *')]],
    fieldPaths: [],
  };
}

export function baseOf(random: Random) {
  const version = () => random.weighted([[3, 'v1beta1'], [1, 'v1beta2'], [1, 'v1']]); // prettier-ignore
  const first = version();
  return [
    template(random, 'one-gpu', first),
    template(random, 'two-gpus', random.chance(0.8) ? first : version()),
    deployment(random),
    ...[ingress, autoscaler, budget, cronJob].filter(() => random.chance(0.3)).map((make) => make(random)),
  ];
}
