import { CONTAINERS, object, pod, row } from './case';

const dra = (version, ...rest) => object(`resource.k8s.io/${version}`, ...rest);
const scheduling = (version, ...rest) => object(`scheduling.k8s.io/${version}`, ...rest);

const SELECTORS = `selectors: [{cel: {expression: 'device.driver == "cards.example.org"'}}]`;
const TOLERATIONS = 'tolerations: [{key: example.org/hot, operator: Exists, effect: NoSchedule}]';
const FLAT = `devices: {requests: [
  {name: a, deviceClassName: cards, ${SELECTORS}, count: 2, ${TOLERATIONS}, capacity: {requests: {cores: "8"}}},
  {allocationMode: All, adminAccess: true, name: b, deviceClassName: cards},
  {name: c, deviceClassName: "", firstAvailable: [{name: big, deviceClassName: cards, count: 2}, {name: small, deviceClassName: cards}]}],
  config: [{requests: [a], opaque: {driver: cards.example.org, parameters: {mode: fast}}}]}`;
const EXACT = 'devices: {requests: [{name: a, exactly: {deviceClassName: cards, count: 2}}]}';
const POOL = 'driver: cards.example.org, pool: {name: node-a, generation: 1, resourceSliceCount: 1}';
const DEVICE = `attributes: {model: {string: X9}, index: {int: 0}}, capacity: {memory: {value: 80Gi}},
  taints: [{key: example.org/hot, effect: NoSchedule, timeAdded: "2026-01-01T00:00:00Z"}], allowMultipleAllocations: true`;
const COUNTERS = 'sharedCounters: [{name: card, counters: {memory: {value: 80Gi}}}]';
const TAINT = 'taint: {key: example.org/hot, effect: NoSchedule}';
const GANG = '{gang: {minCount: 2}}';
const slice = (version, devices, rest = 'nodeName: node-a') =>
  dra(version, 'ResourceSlice', `spec: {${POOL}, ${rest}, devices: [${devices}]}`);
const worker = (name, key = '') =>
  pod(`workloadRef: {name: demo, podGroup: workers${key && `, podGroupReplicaKey: "${key}"`}}`, name);
const workload = (groups, rest = '') => scheduling('v1alpha2', 'Workload', `spec: {${rest}${groups}}`);

const OLD = 'deprecated-api-version';
const GONE = 'removed-api-version';

// prettier-ignore
export const DRA_CASES = [
  ...[['v1beta2', OLD], ['v1beta1', OLD], ['v1alpha3', GONE]].flatMap(([version, rule]) => [
    row(`${version} class`, rule, 'safe', dra(version, 'DeviceClass', `spec: {${SELECTORS}}`)),
    row(`${version} claim`, rule, 'safe', dra(version, 'ResourceClaim', `spec: {${version === 'v1beta2' ? EXACT : FLAT}}`)),
    row(`${version} template`, rule, 'safe', dra(version, 'ResourceClaimTemplate', `spec: {spec: {${version === 'v1beta2' ? EXACT : FLAT}}}`)),
  ]),
  row('v1beta2 slice', OLD, 'safe', slice('v1beta2', `{name: a, ${DEVICE}}`)),
  row('v1beta1 slice', OLD, 'safe', slice('v1beta1', `{name: a, basic: {${DEVICE}}}, {basic: {}, name: b}`, 'nodeName: node-a, allNodes: false')),
  row('v1beta1 slice for all nodes', OLD, 'safe', slice('v1beta1', `{basic: {${DEVICE}}, name: a}`, 'nodeName: "", allNodes: true')),
  row('v1alpha3 slice', GONE, 'safe', slice('v1alpha3', '{name: a, basic: {attributes: {model: {string: X9}}, capacity: {memory: 80Gi, cores: 64}}}')),
  row('v1alpha3 controller', GONE, 'none', dra('v1alpha3', 'ResourceClaim', 'spec: {controller: cards.example.org}')),
  row('v1alpha3 suitableNodes', GONE, 'none', dra('v1alpha3', 'DeviceClass', 'spec: {suitableNodes: {nodeSelectorTerms: []}}')),
  row('v1alpha3 PodSchedulingContext', GONE, 'none', dra('v1alpha3', 'PodSchedulingContext', 'spec: {}')),
  row('v1alpha3 taint rule', 'deprecated-kind', 'unsafe', dra('v1alpha3', 'DeviceTaintRule', `spec: {deviceSelector: {driver: cards.example.org}, ${TAINT}}`)),
  row('taint rule by class', 'removed-dra-field', 'none', dra('v1beta2', 'DeviceTaintRule', `spec: {deviceSelector: {deviceClassName: cards}, ${TAINT}}`)),
  row('taint rule by selector', 'removed-dra-field', 'none', dra('v1beta2', 'DeviceTaintRule', `spec: {deviceSelector: {${SELECTORS}}, ${TAINT}}`)),
  row('v1 taint rule', 'later-api-version', 'unsafe', dra('v1', 'DeviceTaintRule', `spec: {deviceSelector: {driver: cards.example.org}, ${TAINT}}`)),
  row('v1alpha2 claim', GONE, 'none', dra('v1alpha2', 'ResourceClaim', 'spec: {resourceClassName: cards}')),
  row('v1alpha2 class', GONE, 'none', dra('v1alpha2', 'ResourceClass', 'driverName: cards.example.org')),
  row('v1alpha2 parameters', GONE, 'none', dra('v1alpha2', 'ResourceClaimParameters')),
  row('v1 flat request', 'old-dra-shape', 'safe', dra('v1', 'ResourceClaim', `spec: {devices: {requests: [{name: a, deviceClassName: cards, ${SELECTORS}, ${TOLERATIONS}}]}}`)),
  row('v1 half-nested request', 'old-dra-shape', 'safe', dra('v1', 'ResourceClaim', 'spec: {devices: {requests: [{name: a, exactly: {deviceClassName: cards}, count: 2}]}}')),
  row('v1 basic', 'old-dra-shape', 'safe', slice('v1', `{name: a, basic: {${DEVICE}}}, {name: b, basic: {${DEVICE}}}`)),
  row('v1beta1 with exactly', OLD, 'safe', dra('v1beta1', 'ResourceClaim', `spec: {${EXACT}}`)),
  row('v1beta1 without basic', OLD, 'safe', slice('v1beta1', `{name: a, ${DEVICE}}`)),
  row('pod source', 'old-dra-shape', 'safe', object('v1', 'Pod', `spec: {resourceClaims: [{name: a, source: {resourceClaimTemplateName: one}}],
    containers: [{name: main, image: registry.example/app, resources: {claims: [{name: a}]}}]}`)),
  row('devices with counters', 'devices-with-counters', 'safe',
    slice('v1', '{name: a, consumesCounters: [{counterSet: card, counters: {memory: {value: 40Gi}}}]}', `nodeName: node-a, ${COUNTERS}`)),
  row('counters with no devices', 'devices-with-counters', 'safe', slice('v1', '', `nodeName: node-a, ${COUNTERS}`)),
  row('attributes as a list', 'device-value-shape', 'safe', slice('v1', '{name: a, attributes: [{name: cards.example.org/model, value: {string: X9}}, {int: 4, name: index}]}')),
  row('capacity as a list', 'device-value-shape', 'safe', slice('v1', '{name: a, capacity: [{name: cores, value: 64}, {name: memory, value: {value: 80Gi}}]}')),
  row('bare capacity', 'device-value-shape', 'safe', slice('v1', '{name: a, capacity: {memory: 80Gi}}')),
  row('bare attribute', 'device-value-shape', 'safe', slice('v1', '{name: a, attributes: {model: X9}}')),
  row('bare list attribute', 'device-value-shape', 'safe', slice('v1', '{name: a, attributes: {archs: [sm_80, sm_90]}}')),
  row('list under string', 'device-value-shape', 'safe', slice('v1', '{name: a, attributes: {archs: {string: [sm_80, sm_90]}}}')),

  row('namespaceOptions', 'namespace-options', 'unsafe', pod('securityContext: {namespaceOptions: {user: Auto}}')),
  row('namespaceOptions among others', 'namespace-options', 'unsafe', pod('securityContext: {namespaceOptions: {user: Auto}, runAsUser: 0}')),
  row('v1alpha1 Workload', GONE, 'safe', scheduling('v1alpha1', 'Workload', `spec: {controllerRef: {apiGroup: batch, kind: Job, name: demo},
    podGroups: [{name: driver, policy: {basic: {}}}, {name: workers, policy: ${GANG}}]}`)),
  row('workloadRef', 'old-workload-ref', 'safe', workload(`podGroupTemplates: [{name: workers, schedulingPolicy: ${GANG}}]`),
    worker('a0', '0'), worker('a1', '0'), worker('b0', '1'), worker('b1', '1')),
  row('workloadRef without its Workload', 'old-workload-ref', 'none', worker('a')),
  row('v1beta1 PodGroup', 'later-api-version', 'unsafe', scheduling('v1beta1', 'PodGroup',
    `spec: {workloadRef: {workloadName: train, templateName: workers}, schedulingPolicy: ${GANG}, disruptionMode: {all: {}}}`)),
  row('podGroups', 'workload-shape', 'safe', workload(`podGroups: [{name: workers, schedulingPolicy: ${GANG}}]`)),
  row('policy', 'workload-shape', 'safe', workload(`podGroupTemplates: [{name: workers, policy: ${GANG}}]`)),
  row('minAvailable', 'workload-shape', 'safe', workload('podGroupTemplates: [{name: workers, minAvailable: 4}]')),
  row('minAvailable in a gang', 'workload-shape', 'safe', workload('podGroupTemplates: [{name: workers, schedulingPolicy: {gang: {minAvailable: 4}}}]')),
  row('template with no size', 'workload-shape', 'unsafe', workload(`podGroupTemplates: [{name: workers, template: {spec: {${CONTAINERS}}}}]`)),
  row('minMember', 'workload-shape', 'safe', scheduling('v1alpha2', 'PodGroup', 'spec: {minMember: 4}')),
  row('scheduleTimeoutSeconds', 'workload-shape', 'unsafe', workload(`podGroupTemplates: [{name: workers, schedulingPolicy: ${GANG}}]`, 'scheduleTimeoutSeconds: 60, ')),
  row('template in a Workload', 'workload-shape', 'unsafe', workload(`podGroupTemplates: [{name: workers, schedulingPolicy: ${GANG}, template: {spec: {${CONTAINERS}}}}]`)),
];
