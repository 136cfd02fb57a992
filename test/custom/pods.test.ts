import { describe, expect, test } from 'vitest';
import { checkRename } from '../authoring/support';
import { deviceClass, documents, nodeWith, request, resultsOf, slice, template } from '../preview/fixtures';
import { checkFindings, findingsOf } from '../support/check';
import { project } from '../support/project';
import { crd, named } from './support';

const kindOf = (apiVersion, kind) => (spec, metadata) => ({
  apiVersion,
  kind,
  metadata: { name: 'x', ...metadata },
  spec,
});
const unheardOf = kindOf('example.com/v1', 'Trainer');
const inferenceService = kindOf('serving.kserve.io/v1beta1', 'InferenceService');
const llm = kindOf('serving.kserve.io/v1alpha2', 'LLMInferenceService');
const nim = kindOf('apps.nvidia.com/v1alpha1', 'NIMService');
const dynamo = (version, spec) => kindOf(`nvidia.com/${version}`, 'DynamoGraphDeployment')(spec);

const CLUSTER = [
  slice('a', 4),
  deviceClass(),
  template(),
  { ...template([request({ count: 5 })]), metadata: { name: 'five' } },
];
const claims = (name = 'wish') => ({ resourceClaims: [{ name: 'c', resourceClaimTemplateName: name }] });
const using = (name) => ({ name: 'main', resources: { claims: [{ name }] } });
const POD = { ...claims(), containers: [using('c')] };
const rulesOf = (...objects) => findingsOf(documents(...objects)).map(({ rule, severity }) => `${severity} ${rule}`);
const verdictOf = (object, cluster = CLUSTER) =>
  resultsOf({ 'main.yaml': documents(object), 'cluster.yaml': documents(...cluster) })[0];

describe('a pod spec of an unknown operator', () => {
  test.each([
    ['undeclared-name', { ...claims(), containers: [using('d')] }],
    ['unresolved-claim', claims('wihs')],
    ['user-namespace-conflict', { hostUsers: false, hostPID: true }],
    ['unmapped-id', { hostUsers: false, securityContext: { runAsUser: 100_000 } }],
  ])('gets %s as a warning', (rule, spec) =>
    expect(rulesOf(unheardOf({ roles: [{ template: { spec } }] }), template())).toEqual([`warning ${rule}`]),
  );

  test('gets a verdict for one pod', () => expect(verdictOf(unheardOf(claims('five'))).verdict).toBe('does-not-fit'));

  test.each([
    ['a claim that is not listed at all', { containers: [using('c')] }],
    ['a container for its claim', claims()],
    ['the name of a claim', { resourceClaims: [{ resourceClaimTemplateName: 'wish' }] }],
    ['`hostUsers`', { containers: [{ name: 'a', securityContext: { procMount: 'Unmasked' } }] }],
  ])('is not said to lack %s', (_, spec) => expect(rulesOf(unheardOf(spec), template())).toEqual([]));

  test('is judged alone, and never plainly fits', () => {
    const three = { ...template([request({ count: 3 })]), metadata: { name: 'three' } };
    const result = verdictOf(unheardOf({ first: claims('three'), second: claims('three') }), [...CLUSTER, three]);
    expect(result).toMatchObject({ verdict: 'fits', wanted: 1 });
    expect(result.unchecked.map(({ what }) => what)).toContain('operator');
  });

  test('may be given tolerations, unless it has its own', () => {
    const tainted = { ...nodeWith('a', {}), spec: { taints: [{ key: 'gpu', effect: 'NoSchedule' }] } };
    expect(verdictOf(unheardOf(POD), [...CLUSTER, tainted]).verdict).toBe('fits');
    expect(verdictOf(unheardOf({ ...POD, tolerations: [] }), [...CLUSTER, tainted]).verdict).toBe('does-not-fit');
  });

  test('is not seen in a status or a policy', () => {
    const clash = { hostUsers: false, hostPID: true };
    expect(
      rulesOf({ ...unheardOf({}), status: clash }, kindOf('kyverno.io/v1', 'ClusterPolicy')({ pattern: clash })),
    ).toEqual([]);
  });
});

test('the verdict says that the CRD refuses the object', () => {
  const definition = crd({ type: 'object', properties: { resourceClaims: { type: 'array', maxItems: 0, items: {} } } });
  const object = documents(kindOf('example.com/v1', 'Pool')(claims()));
  const { service, path } = project({ ...named(object, definition), 'cluster.yaml': documents(...CLUSTER) });
  expect(service.editing(path).hover(service.fileAt(path).text.indexOf('resourceClaims')).markdown).toMatch(/refuse/);
});

test('a rename reaches an unknown operator and a NIMService', () =>
  checkRename(
    {
      'main.yaml': 'apiVersion: resource.k8s.io/v1\nkind: ResourceClaimTemplate\nmetadata: {name: «wi$0sh»}\n',
      'a.yaml':
        'apiVersion: example.com/v1\nkind: A\nspec: {pod: {resourceClaims: [{name: c, resourceClaimTemplateName: «wish»}]}}\n',
      'b.yaml':
        'apiVersion: apps.nvidia.com/v1alpha1\nkind: NIMService\nspec: {draResources: [{resourceClaimTemplateName: «wish»}]}\n',
    },
    'card',
  ));

describe('the operators in the table', () => {
  const draResources = [{ resourceClaimTemplateName: 'wish' }];
  const stop = { annotations: { 'serving.kserve.io/stop': 'true' } };

  test.each([
    ['a Rollout', 3, kindOf('argoproj.io/v1alpha1', 'Rollout')({ replicas: 3, template: { spec: POD } })],
    ['a predictor and a transformer', 3, inferenceService({ predictor: { ...POD, minReplicas: 2 }, transformer: POD })],
    ['a stopped InferenceService', 0, inferenceService({ predictor: { ...POD, minReplicas: 9 } }, stop)],
    ['decode and prefill', 3, llm({ replicas: 2, template: POD, prefill: { template: POD } })],
    ['a pipeline of workers', 6, llm({ replicas: 2, template: POD, worker: POD, parallelism: { pipeline: 3 } })],
    ['data-parallel workers', 4, llm({ worker: POD, parallelism: { data: 8, dataLocal: 2 } })],
    [
      'a NIMService on several nodes',
      4,
      nim({ replicas: 2, draResources, multiNode: { parallelism: { pipeline: 2 } } }),
    ],
    [
      'an autoscaled NIMService',
      3,
      nim({ draResources, scale: { enabled: true, hpa: { minReplicas: 3, maxReplicas: 9 } } }),
    ],
    [
      'Dynamo components',
      6,
      dynamo('v1beta1', { components: [{ name: 'a', replicas: 3, multinode: {}, podTemplate: { spec: POD } }] }),
    ],
    [
      'Dynamo services',
      2,
      dynamo('v1alpha1', { services: { a: { replicas: 2, extraPodSpec: claims() }, front: { replicas: 5 } } }),
    ],
  ])('count %s as %i pods', (_, pods, object) => expect(verdictOf(object).wanted).toBe(pods));

  test.each([
    [
      "KServe's model",
      (gpus) => inferenceService({ predictor: { model: { resources: { limits: { 'nvidia.com/gpu': gpus } } } } }),
    ],
    ['a NIMService', (gpus) => nim({ resources: { limits: { 'nvidia.com/gpu': gpus } } })],
    [
      "Dynamo's `gpu`",
      (gpus) => dynamo('v1alpha1', { services: { a: { resources: { limits: { gpu: `${gpus}` } } } } }),
    ],
  ])('find the GPUs of %s, and point at them', (_, objectWith) => {
    const node = {
      ...nodeWith('a', {}),
      status: { allocatable: { cpu: '8', memory: '8Gi', pods: '9', 'nvidia.com/gpu': '4' } },
    };
    const files = (gpus) => ({
      'main.yaml': documents(objectWith(gpus)),
      '.kubefit.yaml': 'inventory: [a.yaml]',
      'a.yaml': documents(node),
    });
    checkFindings(files(4), []);
    const [finding] = findingsOf(files(5));
    expect(finding).toMatchObject({ rule: 'does-not-fit', text: expect.stringMatching(/^"?5"?$/) });
  });

  test('check the claims of a container that is written apart', () => {
    const objects = [
      inferenceService({ predictor: { ...claims(), model: using('d') } }),
      dynamo('v1alpha1', { services: { a: { resources: using('d').resources, extraPodSpec: claims() } } }),
    ];
    for (const object of objects)
      expect(findingsOf(documents(object))).toMatchObject([
        { rule: 'undeclared-name', text: expect.stringMatching(/^"?d"?$/) },
      ]);
  });
});
