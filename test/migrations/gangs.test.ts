import { describe, expect, test } from 'vitest';
import { object, objectsIn, pod } from '../conformance/migrations/case';
import { textOf } from '../conformance/migrations/cases';
import { applyChange, checkFindings, checkFixAll, findingsOf, fixedTexts } from '../support/check';

const WORKLOAD = textOf([
  object(
    'scheduling.k8s.io/v1alpha1',
    'Workload',
    'spec: {podGroups: [{name: ranks, policy: {gang: {minCount: 2}}}]}',
    'train',
  ),
]);
const worker = (name, key) => pod(`workloadRef: {name: train, podGroup: ranks, podGroupReplicaKey: "${key}"}`, name);
const FILES = {
  'workload.yaml': WORKLOAD,
  'a.yaml': textOf([worker('a0', 0), worker('a1', 1)]),
  'b.yaml': textOf([worker('b0', 0), worker('b1', 1)]),
};

describe('a Workload of 1.35', () => {
  test('gets one PodGroup for each replica key, across files', () => {
    const texts = fixedTexts(FILES);
    const [workload, ...groups] = objectsIn(texts['workload.yaml']);
    expect(workload.spec).toEqual({
      podGroupTemplates: [{ name: 'ranks', schedulingPolicy: { gang: { minCount: 2 } } }],
    });
    expect(groups.map(({ metadata }) => metadata.name).sort()).toEqual(['train-ranks-0', 'train-ranks-1']);
    expect(groups[0].spec).toEqual({
      podGroupTemplateRef: { workload: { workloadName: 'train', podGroupTemplateName: 'ranks' } },
      schedulingPolicy: { gang: { minCount: 2 } },
    });
    for (const file of ['a.yaml', 'b.yaml']) {
      const joined = objectsIn(texts[file]).map(({ spec }) => spec.schedulingGroup);
      expect(joined).toEqual([{ podGroupName: 'train-ranks-0' }, { podGroupName: 'train-ranks-1' }]);
    }
  });

  test('can take its pods along in one fix', () => {
    const documentsOf = (texts) =>
      Object.values(texts)
        .flatMap((text) => text.split('---\n'))
        .sort();
    expect(documentsOf(applyChange(findingsOf(FILES)[0].fixes()[1]))).toEqual(documentsOf(fixedTexts(FILES)));
  });

  test('has its own PodGroups in each copy', () => {
    const copy = (folder) => ({
      [`${folder}/workload.yaml`]: WORKLOAD,
      [`${folder}/pod.yaml`]: textOf([worker('a', 0)]),
    });
    const texts = fixedTexts({ ...copy('dev'), ...copy('prod') });
    expect(objectsIn(texts['dev/workload.yaml'])).toHaveLength(2);
    expect(texts['prod/workload.yaml']).toBe(texts['dev/workload.yaml']);
  });

  test("does not take over another group's name", () => {
    const other = textOf([
      object('scheduling.k8s.io/v1alpha2', 'PodGroup', 'spec: {schedulingPolicy: {basic: {}}}', 'train-ranks-0'),
    ]);
    const files = { 'pod.yaml': textOf([worker('a', 0)]), 'workload.yaml': WORKLOAD, 'other.yaml': other };
    checkFindings(files, [['old-workload-ref', 'workloadRef', /another PodGroup is already called `train-ranks-0`/]]);
  });
});

describe('a Workload with a pod template', () => {
  const source = `
    apiVersion: scheduling.k8s.io/v1alpha2
    kind: Workload
    metadata:
      name: train
      namespace: ml
    spec:
      scheduleTimeoutSeconds: 60
      podGroups:
      - name: ranks
        minAvailable: 3 # all of them
        # what each rank runs
        template:
          spec:
            containers:
            - name: main
              image: registry.example/train # pinned later
  `;

  test('gets one finding for each mistake', () => {
    const errors = findingsOf(source).filter(({ severity }) => severity === 'error');
    expect(errors.map(({ text }) => text)).toEqual(['scheduleTimeoutSeconds', 'podGroups', 'minAvailable', 'template']);
    expect(errors[0].fixes()[0].title).toMatch(/time-out is lost/);
  });

  test('becomes a Workload, a PodGroup and a Job', () => {
    checkFixAll(
      source,
      `
      apiVersion: scheduling.k8s.io/v1alpha2
      kind: Workload
      metadata:
        name: train
        namespace: ml
      spec:
        podGroupTemplates:
        - name: ranks
          schedulingPolicy:
            gang:
              minCount: 3 # all of them
      ---
      apiVersion: scheduling.k8s.io/v1alpha2
      kind: PodGroup
      metadata:
        name: train-ranks
        namespace: ml
      spec:
        podGroupTemplateRef:
          workload:
            workloadName: train
            podGroupTemplateName: ranks
        schedulingPolicy:
          gang:
            minCount: 3
      ---
      apiVersion: batch/v1
      kind: Job
      metadata:
        name: train-ranks
        namespace: ml
      spec:
        parallelism: 3
        completions: 3
        # what each rank runs
        template:
          spec:
            containers:
            - name: main
              image: registry.example/train # pinned later
            restartPolicy: Never
            schedulingGroup:
              podGroupName: train-ranks
      `,
      { unsafe: true },
    );
  });
});
