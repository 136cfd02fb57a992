import { describe, test } from 'vitest';
import { checkFix } from '../../support/check';
import { checker, container, controller, job, jobSet, jobSpec, object, pod, podSpec, yaml } from './manifests';

const NATIVE = 'scheduling.k8s.io/v1alpha2';
const gang = (minCount) => ({ schedulingPolicy: { gang: { minCount } } });
const group = (name, minCount = 2, spec = {}) =>
  object(NATIVE, 'PodGroup', name, { spec: { ...gang(minCount), ...spec } });
const workload = (name, fields = {}, spec = {}) =>
  object(NATIVE, 'Workload', name, {
    spec: { podGroupTemplates: [{ name: 'workers', ...gang(2), ...fields }], ...spec },
  });
const member = (podGroupName = 'g', spec = {}) => ({ schedulingGroup: { podGroupName }, ...spec });
const from = (workloadName, podGroupTemplateName = 'workers') => ({
  podGroupTemplateRef: { workload: { workloadName, podGroupTemplateName } },
});

describe('unreachable-min-count', () => {
  const check = checker('unreachable-min-count');
  const template = { spec: podSpec(member()) };
  const foreign = (apiVersion, kind, spec) => object(apiVersion, kind, 'x', { spec });
  const ray = {
    headGroupSpec: { template },
    workerGroupSpecs: [{ replicas: 5, maxReplicas: 2, numOfHosts: 2, template }],
  };

  test.each([
    ['replicas', 3, controller('Deployment', 'd', member(), { replicas: 3 })],
    ['the default of one', 1, controller('ReplicaSet', 'd', member())],
    ['parallelism', 3, job('j', member(), { parallelism: 3 })],
    ['completions', 2, job('j', member(), { parallelism: 9, completions: 2 })],
    [
      'a CronJob',
      3,
      object('batch/v1', 'CronJob', 'c', {
        spec: { schedule: '@daily', jobTemplate: { spec: jobSpec(member(), { parallelism: 3 }) } },
      }),
    ],
    ['a JobSet', 6, jobSet('j', member(), 3, { parallelism: 2 })],
    [
      'a LeaderWorkerSet',
      6,
      foreign('leaderworkerset.x-k8s.io/v1', 'LeaderWorkerSet', {
        replicas: 2,
        leaderWorkerTemplate: { size: 3, leaderTemplate: template, workerTemplate: template },
      }),
    ],
    ['a RayCluster', 5, foreign('ray.io/v1', 'RayCluster', ray)],
    ['a RayJob', 5, foreign('ray.io/v1', 'RayJob', { rayClusterSpec: ray })],
    [
      'a Volcano Job',
      4,
      foreign('batch.volcano.sh/v1alpha1', 'Job', {
        tasks: [
          { replicas: 1, template },
          { replicas: 3, template },
        ],
      }),
    ],
    [
      'a PyTorchJob',
      3,
      foreign('kubeflow.org/v1', 'PyTorchJob', {
        pytorchReplicaSpecs: { Master: { template }, Worker: { replicas: 2, template } },
      }),
    ],
  ])('%s gives %i', (_, count, pods) => {
    check(yaml(group('g', count), pods));
    check(yaml(group('g', count + 1), pods), [`${count + 1}`, `never has more than ${count},`]);
  });

  test('adds up members across files, but not copies of one', () => {
    const files = { 'g.yaml': yaml(group('g', 4)), 'a.yaml': yaml(job('a', member(), { parallelism: 2 })) };
    check({ ...files, 'b.yaml': yaml(job('b', member(), { parallelism: 2 })) });
    check({ ...files, 'old/a.yaml': files['a.yaml'] }, '4');
    check({ ...files, 'other/b.yaml': yaml(group('g'), job('b', member(), { parallelism: 2 })) }, '4');
  });

  test('a StatefulSet waits for each pod in turn', () => {
    const set = (fields) => controller('StatefulSet', 's', member(), { replicas: 2, ...fields });
    check(yaml(group('g'), set()), ['2', 'podManagementPolicy']);
    check(yaml(group('g'), set({ podManagementPolicy: 'Parallel' })));
    checkFix(
      yaml(group('g'), set({ podManagementPolicy: 'OrderedReady' })),
      yaml(group('g'), set({ podManagementPolicy: 'Parallel' })),
      { title: /parallel/ },
    );
  });

  describe('start order', () => {
    const outsider = { spec: podSpec() };
    const lws = (spec, leaderTemplate = undefined, annotations = undefined) =>
      object('leaderworkerset.x-k8s.io/v1', 'LeaderWorkerSet', 'x', {
        metadata: { annotations },
        spec: { ...spec, leaderWorkerTemplate: { size: 3, leaderTemplate, workerTemplate: template } },
      });
    const ready = { startupPolicy: 'LeaderReady' };
    const exclusive = { 'leaderworkerset.sigs.k8s.io/exclusive-topology': 'rack' };
    const step = (name, after = undefined, pods = template) => ({
      name,
      dependsOn: after && [{ name: after, status: 'Ready' }],
      template: { spec: { template: pods } },
    });
    const set = (replicatedJobs, rest = {}) =>
      foreign('jobset.x-k8s.io/v1alpha2', 'JobSet', { replicatedJobs, ...rest });
    const inOrder = { startupPolicy: { startupPolicyOrder: 'InOrder' } };
    const tasks = (iteration) =>
      foreign('batch.volcano.sh/v1alpha1', 'Job', {
        tasks: [
          { name: 'a', replicas: 1, template },
          { name: 'b', replicas: 1, template: outsider },
          { name: 'c', replicas: 1, template, dependsOn: { name: ['a', 'b'], iteration } },
        ],
      });
    const mpi = foreign('kubeflow.org/v2beta1', 'MPIJob', {
      launcherCreationPolicy: 'WaitForWorkersReady',
      mpiReplicaSpecs: { Launcher: { template }, Worker: { replicas: 2, template } },
    });

    test.each([
      ['until their leader is ready', 1, lws(ready, template)],
      ['until their leader is ready', 2, lws({ ...ready, replicas: 2 })],
      ['until their leader has a node', 1, lws({}, template, exclusive)],
      ['no `b` pods until `a` is ready (`dependsOn`)', 1, set([step('a'), step('b', 'a')])],
      ['no `c` pods until `b` is ready', 1, set([step('a'), step('b', 'a', outsider), step('c', 'b')])],
      ['(`startupPolicyOrder`)', 1, set([step('a'), { ...step('b'), replicas: 0 }, step('c')], inOrder)],
      ['until `a` and `b` are ready', 1, tasks('all')],
      ['(`launcherCreationPolicy`)', 2, mpi],
      [
        'no `submitter` pods',
        5,
        foreign('ray.io/v1', 'RayJob', { rayClusterSpec: ray, submitterPodTemplate: template }),
      ],
    ])('%s', (message, count, pods) => {
      check(yaml(group('g', count), pods));
      check(yaml(group('g', count + 1), pods), [`${count + 1}`, message]);
    });

    test.each([
      ['a leader outside the gang', lws(ready, outsider)],
      ['a dependency outside the gang', set([step('a', undefined, outsider), step('b', 'a'), step('c', 'a')])],
      ['any of two dependencies', tasks('any')],
      ['a member that is suspended for now', set([step('a'), step('b')], { suspend: true })],
    ])('is silent with %s', (_, pods) => void check(yaml(group('g', 2), pods)));

    test('a fix ends the wait', () => {
      const fixed = (before, after, title) => checkFix(yaml(group('g'), before), yaml(group('g'), after), { title });
      fixed(lws(ready, template), lws({ startupPolicy: 'LeaderCreated' }, template), /parallel/);
      fixed(set([step('a'), step('b', 'a')]), set([step('a'), step('b')]), /Remove `dependsOn`/);
    });
  });

  test('an autoscaled member counts with its maximum', () => {
    const scaler = (kind) =>
      foreign('autoscaling/v2', 'HorizontalPodAutoscaler', { scaleTargetRef: { kind, name: 'd' }, maxReplicas: 4 });
    const scaled = (kind) => [controller(kind, 'd', member()), scaler(kind)];
    check(yaml(group('g', 4), ...scaled('Deployment')));
    check(yaml(group('g', 5), ...scaled('Deployment')), ['5', 'autoscaled to 4 at most']);
    check(yaml(group('g', 4), ...scaled('StatefulSet')), ['4', 'podManagementPolicy']);
    const autoscaled = foreign('ray.io/v1', 'RayCluster', { ...ray, enableInTreeAutoscaling: true });
    check(yaml(group('g', 6), autoscaled), ['6', 'never has more than 5']);
  });

  test.each([
    ['no member', []],
    ['a DaemonSet', [controller('DaemonSet', 'd', member())]],
    ['a Deployment scaled to nothing', [controller('Deployment', 'd', member(), { replicas: 0 })]],
    ['generateName', [pod('p', member(), { metadata: { name: undefined, generateName: 'p-' } })]],
    [
      'an autoscaler',
      [
        controller('Deployment', 'd', member()),
        foreign('autoscaling/v2', 'HorizontalPodAutoscaler', { scaleTargetRef: { name: 'd' } }),
      ],
    ],
    [
      'Ray autoscaling without a maximum',
      [
        foreign('ray.io/v1', 'RayCluster', {
          workerGroupSpecs: [{ replicas: 1, template }],
          enableInTreeAutoscaling: true,
        }),
      ],
    ],
    ['a kind that is not read', [pod('p', member()), foreign('example.com/v1', 'Fleet', { template })]],
    ['a templated count', [job('j', member(), { parallelism: 'HOLE' })]],
    ['a templated group name', [pod('p', member()), pod('q', member('HOLE'))]],
  ])('is silent with %s', (_, objects) => void check(yaml(group('g', 9), ...objects).replace('HOLE', '{{ .x }}')));
});

describe('references', () => {
  test('a pod to its group', () => {
    const check = checker('unresolved-pod-group');
    check(yaml(pod('p', member('elsewhere')), group('workers')));
    check(yaml(pod('p', member('workers-1')), group('workers-0')));
    check(yaml(pod('b/p', member()), group('a/g')), ['g', 'namespace `a`']);
    check(yaml(jobSet('j', member('wrokers')), group('workers')), ['wrokers', 'Did you mean']);
    check(yaml(pod('p', member()), object('scheduling.volcano.sh/v1beta1', 'PodGroup', 'g')), [
      'g',
      'scheduling.volcano.sh',
    ]);
    check(yaml(pod('p', member()), workload('g')), ['g', 'add a PodGroup']);
    check(yaml(pod('p', member()), workload('g', {}, { controllerRef: { kind: 'Job', name: 'j' } })));
  });

  test('a group to its Workload', () => {
    const check = checker('unresolved-workload');
    check(yaml(group('g', 2, from('training'))));
    check(yaml(group('b/g', 2, from('training')), workload('a/training')), ['training', 'refuses']);
    check(yaml(group('g', 2, from('trainnig')), workload('training')), 'trainnig');
  });

  test('a group to its template', () => {
    const check = checker('unknown-pod-group-template');
    check(yaml(group('g', 2, from('w', 'other'))));
    check(yaml(group('g', 2, from('w', 'other')), workload('w')), ['other', 'It has `workers`']);
    checkFix(yaml(group('g', 2, from('w', 'other')), workload('w')), yaml(group('g', 2, from('w')), workload('w')), {
      title: /Change/,
    });
  });
});

describe('differs-from-template', () => {
  const check = checker('differs-from-template');
  const topology = { schedulingConstraints: { topology: [{ key: 'rack' }] } };

  test('the policy', () => {
    check(yaml(group('g', 2, from('w')), workload('w')));
    check(yaml(group('g', 3, from('w')), workload('w')), ['3', '`minCount: 2`']);
    check(yaml(group('g', 2, { ...from('w'), schedulingPolicy: { basic: {} } }), workload('w')), 'schedulingPolicy');
  });

  test('nothing is inherited', () => {
    const model = workload('w', topology);
    checkFix(yaml(group('g', 2, from('w')), model), yaml(group('g', 2, { ...from('w'), ...topology }), model), {
      title: /template's/,
    });
  });

  test('defaults and additions are no difference', () => {
    check(
      yaml(group('g', 2, { ...from('w'), ...topology }), workload('w', { disruptionMode: 'Pod', resourceClaims: [] })),
    );
  });
});

describe('mixed-schedulers', () => {
  const check = checker('mixed-schedulers');
  const using = (name, schedulerName, podGroup = 'g') => pod(name, member(podGroup, { schedulerName }));

  test('reports the odd one out', () => {
    check(yaml(using('a', 'batch'), using('b'), using('c'), group('g')), 'batch');
    check(yaml(using('a'), using('b', 'batch'), using('c', 'batch')), ['g', '`default-scheduler`']);
    check({ 'b.yaml': yaml(using('b', 'batch')), 'a.yaml': yaml(using('a'), group('g')) }, 'batch');
  });

  test('not across groups, namespaces or unrelated files', () => {
    check(yaml(using('a'), using('b', 'default-scheduler')));
    check(yaml(using('a'), using('b', 'batch', 'other')));
    check(yaml(using('one/a'), using('two/b', 'batch')));
    check({ 'b.yaml': yaml(using('b', 'batch')), 'a.yaml': yaml(using('a')) });
  });
});

describe('unshared-claim', () => {
  const check = checker('unshared-claim');
  const entry = (name, resourceClaimTemplateName = 'fabric') => ({ name, resourceClaimTemplateName });
  const sharing = group('g', 1, { resourceClaims: [entry('net')] });
  const user = (...resourceClaims) =>
    pod(
      'p',
      member('g', {
        resourceClaims,
        containers: [container({ resources: { claims: resourceClaims.map(({ name }) => ({ name })) } })],
      }),
    );

  test('either half of the entry may differ', () => {
    const right = yaml(user(entry('net')), sharing);
    check(right);
    check(yaml(user(entry('nic')), sharing), ['nic', 'a claim of its own']);
    checkFix(yaml(user(entry('nic')), sharing), right, { title: /Match/ });
    checkFix(yaml(user(entry('net', 'other')), sharing), right, { title: /Match/ });
    checkFix(yaml(user({ name: 'net', resourceClaimName: 'other' }), sharing), right, { title: /Match/ });
  });

  test("a pod's own claims are left alone", () => {
    check(yaml(user(entry('gpu', 'gpus')), sharing));
    check(yaml(user(entry('net'), entry('second')), sharing));
  });
});
