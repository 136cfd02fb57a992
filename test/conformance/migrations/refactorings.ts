import { applyTextEdits } from '../../../server/src/manifest/edit/edit';
import { project } from '../../support/project';
import { CONTAINERS, annotated, object, objectsIn, pod } from './case';
import { textOf } from './cases';

const container = (fields) => `containers: [{name: main, image: registry.example/app, ${fields}}]`;
const podWith = (fields, rest = '') => object('v1', 'Pod', `spec: {${rest}${container(fields)}}`);
const dra = (kind, body, name) => object('resource.k8s.io/v1', kind, body, name);
const claim = (expression) =>
  dra(
    'ResourceClaimTemplate',
    `spec: {spec: {devices: {requests: [{name: card, exactly: {deviceClassName: cards${expression && `, selectors: [{cel: {expression: '${expression}'}}]`}}}]}}}`,
  );
const inventory = (shared) => [
  dra('DeviceClass', `spec: {selectors: [{cel: {expression: 'device.driver == "cards.example.org"'}}]}`, 'cards'),
  dra(
    'ResourceSlice',
    `spec: {driver: cards.example.org, nodeName: a, pool: {name: a, generation: 1, resourceSliceCount: 1},
    devices: [{name: card, attributes: {model: {string: X9}}, capacity: {cores: {value: "64"}}${shared ? ', allowMultipleAllocations: true' : ''}}]}`,
  ),
];
const CORES = 'device.capacity["cards.example.org"].cores';
const MODEL = 'device.attributes["cards.example.org"].model == "X9"';
const GROUP_LABEL = '{scheduling.x-k8s.io/pod-group: demo}';

/** The refactoring is asked for at the start of the first object. */
// prettier-ignore
export const REFACTORINGS = {
  'a root pod': [/user namespace/, pod('securityContext: {runAsUser: 0}')],
  'a privileged pod': [/without `privileged`/, podWith('securityContext: {privileged: true}')],
  'a pod with conflicts': [/user namespace/, podWith('volumeDevices: [{name: disk, devicePath: /dev/x}], securityContext: {runAsUser: 70000, capabilities: {add: [SYS_MODULE]}}',
    'hostNetwork: true, hostPID: true, volumes: [{name: disk, persistentVolumeClaim: {claimName: a}}], ')],
  'a GPU limit': [/claim template/, podWith('resources: {limits: {nvidia.com/gpu: 2, memory: 1Gi}, requests: {nvidia.com/gpu: 2}}')],
  'a MIG limit': [/claim template/, podWith('resources: {limits: {nvidia.com/mig-1g.5gb: "1"}}')],
  'a Volcano group': [/native/, object('scheduling.volcano.sh/v1beta1', 'PodGroup', 'spec: {minMember: 2, queue: default, priorityClassName: high}, status: {phase: Pending}'),
    annotated(pod('schedulerName: volcano'), { 'scheduling.k8s.io/group-name': 'demo' })],
  'a scheduler-plugins group': [/native/, object('scheduling.x-k8s.io/v1alpha1', 'PodGroup', 'spec: {scheduleTimeoutSeconds: 10, minMember: 3}'),
    object('apps/v1', 'ReplicaSet', `spec: {replicas: 3, selector: {matchLabels: ${GROUP_LABEL}}, template: {metadata: {labels: ${GROUP_LABEL}}, spec: {${CONTAINERS}}}}`)],
  'a Job': [/Gang/, object('batch/v1', 'Job', `spec: {parallelism: 4, completions: 4, template: {spec: {restartPolicy: Never, ${CONTAINERS}}}}`)],
  'a capacity selector': [/share/, claim(`${CORES}.compareTo(quantity("32")) >= 0`), ...inventory(true)],
  'a capacity selector from an article': [/share/, claim('device.capacity["cards.example.org/cores"] >= 32'), ...inventory(true)],
  'one clause of a selector': [/share/, claim(`${MODEL} && !${CORES}.isLessThan(quantity("32"))`), ...inventory(true)],
  'a whole device': [/in the slices/, claim(''), ...inventory(false)],
};

export function refactor(name) {
  const [title, ...objects] = REFACTORINGS[name];
  const { service, path, text } = project(textOf(objects));
  const change = service
    .editing(path)
    .refactorings(0)
    .find((offered) => title.test(offered.title));
  return { title: change.title, objects: objectsIn(applyTextEdits(text, change.files[0].edits)) };
}
