import { describe, expect, test } from 'vitest';
import { checkFindings, checkFix, checkHover, findingsOf, hoverOf } from '../../support/check';
import { checker, container, controller, jobSet, namespace, object, pod, yaml } from './manifests';

const isolated = (fields, spec = {}) => ({ hostUsers: false, containers: [container(fields)], ...spec });

test('IDs above 65535', () => {
  const check = checker('unmapped-id');
  const securityContext = { runAsUser: 65535, fsGroup: 65536, supplementalGroups: [5, 70000] };
  check(
    yaml(pod('p', isolated({ securityContext: { runAsGroup: 100000 } }, { securityContext }))),
    '100000',
    '65536',
    '70000',
  );
  check(yaml(jobSet('j', isolated({}, { securityContext }))), '65536', '70000');
  check(yaml(pod('p', { securityContext })));
});

test('capabilities over the whole machine', () => {
  const adding = (add, spec) => yaml(pod('p', isolated({ securityContext: { capabilities: { add } } }, spec)));
  const check = checker('powerless-capability');
  check(adding(['SYS_ADMIN', 'SYS_MODULE', 'CAP_SYS_TIME']), 'SYS_MODULE', 'CAP_SYS_TIME');
  check(adding(['SYS_MODULE'], { hostUsers: true }));
  checkFix(adding(['NET_ADMIN', 'SYS_TIME']), adding(['NET_ADMIN']), { title: /Remove/ });
});

test('root and privileged are no finding', () => {
  checkFindings(yaml(pod('p', isolated({ securityContext: { runAsUser: 0, privileged: true } }))), []);
});

describe('volume-without-idmap', () => {
  const check = checker('volume-without-idmap');
  const mounts = { volumeMounts: [{ name: 'v', mountPath: '/v' }] };
  const mounting = (source, fields = mounts) => pod('p', isolated(fields, { volumes: [{ name: 'v', ...source }] }));
  const nfs = { server: 'files', path: '/' };
  const spec = (fields) => ({ accessModes: ['ReadWriteMany'], resources: { requests: { storage: '1Gi' } }, ...fields });
  const claimed = (fields) => [
    mounting({ persistentVolumeClaim: { claimName: 'data' } }),
    object('v1', 'PersistentVolumeClaim', 'data', { spec: spec(fields) }),
  ];
  const storageClass = (provisioner) => object('storage.k8s.io/v1', 'StorageClass', 'shared', { provisioner });

  test('NFS, if it is mounted', () => {
    check(yaml(mounting({ nfs })), 'nfs');
    check(yaml(mounting({ nfs }, {})));
  });

  test('NFS behind a claim', () => {
    check(yaml(...claimed({ volumeName: 'pv' }), object('v1', 'PersistentVolume', 'pv', { spec: { nfs } })), 'data');
    check(yaml(...claimed({ storageClassName: 'shared' }), storageClass('nfs.csi.k8s.io')), 'data');
    check(yaml(...claimed({ storageClassName: 'shared' }), storageClass('ebs.csi.aws.com')));
    check(yaml(...claimed({ storageClassName: 'nfs' })));
    const volumeClaimTemplates = [{ metadata: { name: 'v' }, spec: spec({ storageClassName: 'shared' }) }];
    check(
      yaml(controller('StatefulSet', 's', isolated(mounts), { volumeClaimTemplates }), storageClass('efs.csi.aws.com')),
      'shared',
    );
  });

  test("the kernel's own file systems", () => {
    for (const path of ['/proc', '/sys/fs/cgroup', '/dev/fuse']) check(yaml(mounting({ hostPath: { path } })), path);
    for (const path of ['/var/log', '/dev/shm', '/system']) check(yaml(mounting({ hostPath: { path } })));
  });
});

describe('hovers', () => {
  const at = (text, ...objects) => yaml(...objects).replace(text, `${text.slice(0, 2)}$$0${text.slice(2)}`);
  const confined = {
    allowPrivilegeEscalation: false,
    capabilities: { drop: ['ALL'] },
    seccompProfile: { type: 'RuntimeDefault' },
  };
  const root = isolated(
    { securityContext: { ...confined, runAsUser: 0 } },
    { securityContext: { fsGroup: 2000, supplementalGroups: [70000] } },
  );

  test('hostUsers shows the mapping, both levels and what the node needs', () => {
    checkHover(at('hostUsers', controller('Deployment', 'd', root)), [
      '| user 0 (root) | `N` | `runAsUser` of `main` |',
      '| group 2000 | `N + 2000` | `fsGroup` |',
      '| group 70000 | **not mapped** |',
      '| with a user namespace | **restricted** |',
      '| without a user namespace | **baseline** | `restricted` forbids `runAsUser: 0`',
      'Linux 6.3',
    ]);
  });

  test("it follows the Namespace's policy version", () => {
    const labels = {
      'pod-security.kubernetes.io/enforce': 'restricted',
      'pod-security.kubernetes.io/enforce-version': 'v1.34',
    };
    checkHover(at('hostUsers', pod('web/p', root), namespace('web', labels)), [
      '| with a user namespace | **baseline** |',
      'enforces `restricted` (v1.34)',
    ]);
  });

  test('without a user namespace, without IDs, and in a foreign kind', () => {
    checkHover(at('hostUsers', pod('p', { hostUsers: true })), 'root in the pod is root on the node');
    checkHover(at('hostUsers', jobSet('j', isolated())), "the image's user");
  });

  test('root, privileged and other IDs inside a user namespace', () => {
    checkHover(at('runAsUser', pod('p', root)), 'Root only inside the pod');
    checkHover(at('fsGroup', pod('p', root)), '`N + 2000`');
    checkHover(
      at('privileged', pod('p', isolated({ securityContext: { privileged: true } }))),
      'Privileged only inside the pod',
    );
    expect(hoverOf(at('runAsUser', pod('p', { ...root, hostUsers: true }))) ?? '').not.toMatch('inside the pod');
  });
});

test('what the API server refuses in a pod is a warning inside a foreign kind', () => {
  const spec = isolated({ resources: { claims: [{ name: 'gpu' }] } }, { hostPID: true });
  const severities = (holder) => findingsOf(yaml(holder)).map(({ severity }) => severity);
  expect(severities(pod('p', spec))).toEqual(['error', 'error']);
  expect(severities(jobSet('j', spec))).toEqual(['warning', 'warning']);
});
