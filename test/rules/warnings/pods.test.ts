import { describe, expect, test } from 'vitest';
import { checkFix, findingsOf, fixedTexts } from '../../support/check';
import { checker, container, controller, jobSet, namespace, object, pod, yaml } from './manifests';

const PREFIX = 'pod-security.kubernetes.io/';
const labelled = (labels) =>
  namespace('web', Object.fromEntries(Object.entries(labels).map(([key, value]) => [PREFIX + key, value])));
const having = (fields, spec = {}) => ({ containers: [container(fields)], ...spec });

describe('pod-security', () => {
  const check = checker('pod-security');
  const confined = {
    allowPrivilegeEscalation: false,
    capabilities: { drop: ['ALL'] },
    seccompProfile: { type: 'RuntimeDefault' },
  };
  const asRoot = (spec) =>
    pod('web/p', having({ securityContext: { ...confined, runAsUser: 0, runAsNonRoot: false } }, spec));
  const privileged = having({ securityContext: { privileged: true } });
  const restricted = labelled({ enforce: 'restricted' });

  test('one finding for each forbidden value', () => {
    const ports = [{ containerPort: 80 }];
    const spec = having({ ports }, { hostNetwork: true, volumes: [{ name: 'v', hostPath: { path: '/' } }] });
    check(
      yaml(controller('DaemonSet', 'web/d', spec), labelled({ enforce: 'baseline' })),
      ['true', '`hostNetwork: true`'],
      'hostPath',
    );
    check(yaml(jobSet('web/j', privileged), labelled({ enforce: 'baseline' })), 'true');
    check(yaml(pod('web/p', privileged), labelled({ enforce: 'privileged' })));
  });

  test('one finding, and one fix, for all that a container lacks', () => {
    const source = yaml(pod('web/p'), restricted);
    check(source, ['name', /allowPrivilegeEscalation.*`ALL`.*runAsNonRoot.* and `seccompProfile/]);
    expect(findingsOf(fixedTexts(source, { unsafe: true }))).toEqual([]);
  });

  test('a user namespace excuses root from policy v1.35', () => {
    check(yaml(asRoot(), restricted), ['0', 'With `hostUsers: false` this would pass'], 'false');
    check(yaml(asRoot({ hostUsers: false }), restricted));
    check(
      yaml(asRoot({ hostUsers: false }), labelled({ enforce: 'restricted', 'enforce-version': 'v1.34' })),
      ['0', 'only from policy version v1.35'],
      'false',
    );
  });

  test('warn and audit add only what is not refused', () => {
    const notice = checker('pod-security-notice');
    const source = yaml(
      pod('web/p', privileged),
      labelled({ enforce: 'baseline', warn: 'restricted', audit: 'restricted' }),
    );
    check(source, 'true');
    expect(notice(source, ['securityContext', 'warns at'])[0].severity).toBe('information');
  });

  test('the namespace may come from a kustomization', () => {
    check(
      {
        'app/p.yaml': yaml(pod('p', privileged)),
        'app/kustomization.yaml': 'namespace: web\nresources: [p.yaml]\n',
        'infra/ns.yaml': yaml(labelled({ enforce: 'baseline' })),
      },
      'true',
    );
  });

  test('is silent where the level or the pod is uncertain', () => {
    check(yaml(pod('p'), restricted));
    check({
      'base/p.yaml': yaml(pod('web/p')),
      'prod/ns.yaml': yaml(restricted),
      'test/ns.yaml': yaml(namespace('web')),
    });
    check(yaml(pod('web/p', having({ securityContext: 'HOLE' })), restricted).replace('HOLE', '{{ .context }}'));
    check(yaml(asRoot({ hostUsers: 'HOLE' }), restricted).replace('HOLE', '{{ .users }}'));
  });

  test("each cluster's pods follow its own Namespace", () => {
    const namespaces = {
      'prod/infra/ns.yaml': yaml(labelled({ enforce: 'baseline' })),
      'test/infra/ns.yaml': yaml(namespace('web')),
    };
    check({ 'prod/apps/p.yaml': yaml(pod('web/p', privileged)), ...namespaces }, 'true');
    check({ 'test/apps/p.yaml': yaml(pod('web/p', privileged)), ...namespaces });
  });
});

test('pod-security-label', () => {
  const right = yaml(labelled({ enforce: 'restricted', 'warn-version': 'v1.30' }));
  checker('pod-security-label')(right);
  checkFix(right.replace('enforce', 'enforced'), right, { title: /Change/ });
});

describe('duplicate-env', () => {
  const check = checker('duplicate-env');
  const env = (...pairs) =>
    yaml(pod('p', having({ env: pairs.map((pair) => ({ name: pair[0], value: pair.slice(2) })) })));

  test('the last value wins', () => {
    check(env('A=x', 'B=x', 'A=z'), ['A', 'hides']);
    expect(checkFix(env('A=x', 'B=x', 'A=x'), env('B=x', 'A=x'), { title: /Remove/ }).safety).toBe('safe');
  });

  test('not where the earlier value is used', () => {
    check(env('A=x', 'A=$(A):z'));
    check(env('A=x', 'B=$(A)', 'A=z'));
  });
});

test('duplicate-port', () => {
  const check = checker('duplicate-port');
  const listening = (name, ...ports) => container({ name, ports });
  const http = { containerPort: 80 };
  check(
    yaml(
      pod('p', {
        containers: [listening('a', http, { ...http, protocol: 'UDP' })],
        initContainers: [listening('i', http)],
      }),
    ),
  );
  check(yaml(pod('p', { containers: [listening('a', http), listening('b', { ...http, protocol: 'TCP' })] })), [
    '80',
    'container `a`',
  ]);
  const containers = [listening('a', { ...http, name: 'web' }), listening('b', { containerPort: 81, name: 'web' })];
  const service = (app) =>
    object('v1', 'Service', 's', { spec: { selector: { app }, ports: [{ port: 80, targetPort: 'web' }] } });
  check(yaml(controller('Deployment', 'd', { containers }), service('app')), ['web', 'Service `s` never reaches']);
  check(yaml(controller('Deployment', 'd', { containers }), service('other')));
  checkFix(yaml(pod('p', having({ ports: [http, http] }))), yaml(pod('p', having({ ports: [http] }))), {
    title: /Remove/,
  });
});

describe('too-few-bytes', () => {
  const check = checker('too-few-bytes');
  const limited = (memory) => yaml(pod('p', having({ resources: { limits: { memory, cpu: '400m' } } })));

  test.each([
    ['400m', '400Mi'],
    ['4000m', '4000Mi'],
    [0.5, '0.5Gi'],
    [512, '512Mi'],
  ])('%s was meant as %s', (written, meant) => void checkFix(limited(written), limited(meant), { title: /Change/ }));

  test.each(['1.1Gi', '400M', '1288490188800m', 134217728, 0])('%s is fine', (memory) => void check(limited(memory)));

  test('storage too', () => {
    const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '500m' } } };
    check(yaml(object('v1', 'PersistentVolumeClaim', 'c', { spec })), ['500m', '0.5 bytes']);
  });
});

test('missing-label-selector', () => {
  const spread = { maxSkew: 1, topologyKey: 'zone', whenUnsatisfiable: 'DoNotSchedule' };
  const spreading = (constraint) => yaml(controller('Deployment', 'd', { topologySpreadConstraints: [constraint] }));
  checkFix(spreading(spread), spreading({ ...spread, labelSelector: { matchLabels: { app: 'app' } } }), {
    title: /Select/,
  });
  const check = checker('missing-label-selector');
  check(spreading({ ...spread, labelSelector: {} }));
  const podAntiAffinity = { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: 'zone' }] };
  check(yaml(pod('p', { affinity: { podAntiAffinity } })), ['topologyKey', 'matches no pod']);
});

test('unknown-port-name', () => {
  const probing = (port) =>
    yaml(pod('p', having({ ports: [{ name: 'web', containerPort: 80 }], livenessProbe: { tcpSocket: { port } } })));
  checkFix(probing('http'), probing('web'), { title: /Change/ });
  checker('unknown-port-name')(probing(81));
});

test('root-not-allowed', () => {
  const check = checker('root-not-allowed');
  const guarded = (securityContext) =>
    yaml(pod('p', having({ securityContext }, { securityContext: { runAsNonRoot: true } })));
  check(guarded({ runAsUser: 0 }), '0');
  check(guarded({ runAsUser: 0, runAsNonRoot: false }));
  check(guarded({ runAsUser: 1 }));
});

test('overlapping-paths', () => {
  const check = checker('overlapping-paths');
  const source = (path, optional) => ({ configMap: { name: 'c', optional, items: [{ key: 'k', path }] } });
  const projecting = (...sources) => yaml(pod('p', { volumes: [{ name: 'v', projected: { sources } }] }));
  const items = ['k', 'l'].map((key) => ({ key, path: 'a' }));
  check(yaml(pod('p', { volumes: [{ name: 'v', configMap: { name: 'c', items } }] })), ['a', 'only one']);
  check(projecting(source('a'), source('a/b')), ['a/b', 'a file and a folder']);
  check(projecting(source('a'), source('ab'), source('a/b', true)));
});
