// The operators that serve models. Each completes the pods that its objects sketch.
import type { Field } from '../field';
import { assembled, withContainers } from './assembled';
import { type Count, counted, exactly, larger, ONE, times } from './counts';
import { writtenLabels } from './labels';
import type { PodTemplate, ReadTemplates } from './template';

/** `owner` has the pods' `labels`. */
function sketch(role: string, owner: Field, spec: Field, replicas: Count, most?: Count): PodTemplate {
  const added = writtenLabels(owner.get('labels'));
  return { role, template: spec, spec, replicas: { ...replicas, most }, added, isPartial: true };
}

const limitAt = (field: Field): Count | undefined => (field.isUnset ? undefined : counted(field, undefined));

/** KServe makes no pods for an object with this annotation. */
function unlessStopped(read: ReadTemplates): ReadTemplates {
  return (spec, name) => {
    const stop = spec.parent?.at('metadata', 'annotations', 'serving.kserve.io/stop');
    const isStopped = stop?.string?.toLowerCase() === 'true';
    return read(spec, name).map((pods) => (isStopped ? { ...pods, replicas: { count: 0, field: stop } } : pods));
  };
}

/** Each of these is a container, with a few more fields. */
const KSERVE_SERVERS =
  'model sklearn xgboost tensorflow pytorch triton onnx huggingface pmml lightgbm paddle art'.split(' ');

/** The number of a `workerSpec`'s pods depends on the runtime, so that is left to be found by its shape. */
export const inferenceService = unlessStopped((spec) =>
  ['predictor', 'transformer', 'explainer'].map((role) => {
    const component = spec.get(role);
    const servers = KSERVE_SERVERS.map((key) => component.get(key));
    const least = counted(component.get('minReplicas'), 1);
    const most = limitAt(component.get('maxReplicas'));
    return sketch(role, component, withContainers(component, servers), least, most && larger(most, least));
  }),
);

/** The pods of one replica, its leader included. */
function groupSize(parallelism: Field): Count {
  const [data, local] = [counted(parallelism.get('data'), 0), counted(parallelism.get('dataLocal'), 0)];
  if (data.count === undefined || local.count === undefined) return exactly(undefined);
  if (data.count + local.count === 0) return larger(counted(parallelism.get('pipeline'), 1), ONE);
  return { ...data, count: Math.max(Math.floor(data.count / Math.max(local.count, 1)), 1) };
}

function llmWorkload(workload: Field, prefix: string): PodTemplate[] {
  const [leader, worker, scaling] = [workload.get('template'), workload.get('worker'), workload.get('scaling')];
  const replicas = counted(scaling.isSet ? scaling.get('minReplicas') : workload.get('replicas'), 1);
  const most = limitAt(scaling.get('maxReplicas'));
  const size = groupSize(workload.get('parallelism'));
  const workers = leader.isUnset ? size : { ...size, count: size.count && size.count - 1 };
  return [
    sketch(`${prefix}main`, workload, leader, replicas, most),
    sketch(`${prefix}worker`, workload, worker, times(replicas, workers), most && times(most, workers)),
  ];
}

export const llmInferenceService = unlessStopped((spec) => [
  ...llmWorkload(spec, ''),
  ...llmWorkload(spec.get('prefill'), 'prefill '),
]);

/** The service's `spec` is both its pod and its container. A claim that the operator would make is left out. */
function nimPods(service: Field, role: string): PodTemplate {
  const [scale, listed] = [service.get('scale'), service.get('draResources')];
  const isScaled = scale.get('enabled').boolean === true;
  const size = service.get('multiNode').isSet
    ? counted(service.at('multiNode', 'parallelism', 'pipeline'), undefined)
    : ONE;
  const replicas = counted(isScaled ? scale.at('hpa', 'minReplicas') : service.get('replicas'), 1);
  const most = isScaled ? limitAt(scale.at('hpa', 'maxReplicas')) : undefined;
  const claims = listed.items().filter((entry) => !entry.has('claimCreationSpec'));
  const spec = assembled(service, {
    containers: assembled(service.get('containers'), [service]),
    resourceClaims: listed.isSet ? assembled(listed, claims) : listed,
    // At the top of a real pod spec, it would be the pod's own.
    resources: service.get('containers'),
  });
  return sketch(role, service, spec, times(replicas, size), most && times(most, size));
}

export const nimService: ReadTemplates = (spec) => [nimPods(spec, 'service')];

export const nimPipeline: ReadTemplates = (spec) =>
  spec
    .select('services', '*')
    .filter((entry) => entry.get('enabled').boolean === true)
    .map((entry) => nimPods(entry.get('spec'), entry.get('name').string ?? String(entry.key)));

/** In `v1alpha1`, an amount of GPUs is `gpu`, of the resource `gpuType`, and other devices are under `custom`. */
function dynamoAmounts(amounts: Field, ofContainer: Field): Field {
  if (!amounts.isSet) return ofContainer;
  const none = amounts.get('');
  return assembled(amounts, {
    gpu: none,
    gpuType: none,
    custom: none,
    [amounts.get('gpuType').string || 'nvidia.com/gpu']: amounts.get('gpu'),
    ...Object.fromEntries([...amounts.get('custom').entries(), ...ofContainer.entries()]),
  });
}

function dynamoPods(component: Field, role: string): PodTemplate {
  const multinode = component.get('multinode');
  const replicas = times(
    counted(component.get('replicas'), 1),
    multinode.isSet ? counted(multinode.get('nodeCount'), 2) : ONE,
  );
  const template = component.get('podTemplate');
  if (template.isSet) return { role, template, replicas, isPartial: true };
  const [extra, own] = [component.get('extraPodSpec'), component.get('resources')];
  const main = extra.get('mainContainer');
  const resources = assembled(own.isSet ? own : main.get('resources'), {
    limits: dynamoAmounts(own.get('limits'), main.at('resources', 'limits')),
    requests: dynamoAmounts(own.get('requests'), main.at('resources', 'requests')),
    claims: own.get('claims').isSet ? own.get('claims') : main.at('resources', 'claims'),
  });
  return sketch(role, component, withContainers(extra, [assembled(main, { resources })]), replicas);
}

export const dynamoComponent: ReadTemplates = (spec) => [dynamoPods(spec, 'component')];

/** `v1alpha1` has a map of `services`, and `v1beta1` a list of `components`. */
export const dynamoGraph: ReadTemplates = (spec) =>
  [...spec.select('services', '*'), ...spec.select('components', '*')].map((component) =>
    dynamoPods(component, component.get('name').string ?? String(component.key)),
  );
