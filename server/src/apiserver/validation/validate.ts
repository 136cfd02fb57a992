import { Field } from '../../kube/field';
import type { TypeSchema } from '../../kube/schema';
import { Target } from '../../kube/target';
import { formatPath, isMap, startsWithPath } from '../../kube/value';
import type { KubeObject } from '../../manifest/objects';
import type { Decoded, GatedUse } from '../decoding/decode';
import type { Fault } from '../fault';
import { admissionChecks } from './administration/admission';
import { definitionChecks } from './administration/definitions';
import { flowControlChecks } from './administration/flowControl';
import { nodeChecks } from './administration/nodes';
import { storageChecks } from './administration/storage';
import { type Check, Checker } from './checker';
import { autoscalerChecks } from './controllers/autoscalers';
import { controllerChecks } from './controllers/controllers';
import { cronJobChecks } from './controllers/cronJobs';
import { jobChecks } from './controllers/jobs';
import { capacityChecks } from './dra/capacity';
import { claimChecks } from './dra/claims';
import { counterChecks } from './dra/counters';
import { sliceChecks } from './dra/slices';
import { taintChecks } from './dra/taints';
import { everydayKindChecks } from './everydayKinds';
import { checkMetadata } from './metadata';
import { networkingChecks } from './networking';
import { containerChecks } from './pods/containers';
import { envChecks } from './pods/env';
import { podChecks } from './pods/pods';
import { probeChecks } from './pods/probes';
import { projectionChecks } from './pods/projections';
import { schedulingChecks } from './pods/scheduling';
import { securityChecks } from './pods/security';
import { volumeSourceChecks } from './pods/volumeSources';
import { serviceChecks } from './services';
import { blameStrayDashes } from './strayDashes';
import { volumeClaimChecks } from './volumeClaims';
import { workloadChecks } from './workloads';

const CHECKS = new Map<string, Check>(
  [
    admissionChecks,
    autoscalerChecks,
    capacityChecks,
    claimChecks,
    containerChecks,
    controllerChecks,
    counterChecks,
    cronJobChecks,
    definitionChecks,
    envChecks,
    everydayKindChecks,
    flowControlChecks,
    jobChecks,
    networkingChecks,
    nodeChecks,
    podChecks,
    probeChecks,
    projectionChecks,
    schedulingChecks,
    securityChecks,
    serviceChecks,
    sliceChecks,
    storageChecks,
    taintChecks,
    volumeClaimChecks,
    volumeSourceChecks,
    workloadChecks,
  ].flatMap(Object.entries),
);

/** A create discards the first, and refuses the second whatever it holds. The third is large, and only its rules are checked. */
const UNREAD = new Set(['status', 'ephemeralContainers', 'openAPIV3Schema']);

/** Parts before the whole, so that a check of the whole can tell which parts are already at fault. */
function visit(field: Field, schema: TypeSchema, checker: Checker): void {
  if (schema.items?.type === 'object') {
    // A null entry is an empty object to the server.
    for (const entry of field.children()) if (!entry.isUnknown) visit(entry, schema.items, checker);
  } else if (schema.type === 'object') {
    const map = field.value;
    if (isMap(map)) {
      for (const key in map) {
        const value = map[key];
        const type = typeof value === 'object' && value !== null && !UNREAD.has(key) && schema.fields?.get(key);
        if (type) visit(new Field(value, field, key), type, checker);
      }
    }
    CHECKS.get(schema.id ?? '')?.(field, checker);
  }
}

function droppedFrom({ rule, field }: Fault, gated: readonly GatedUse[]): Field | undefined {
  if (rule !== 'missing-field') return undefined;
  const isInside = (use: GatedUse): boolean => formatPath(use.field.path.slice(0, -1)) === formatPath(field.path);
  return gated.find((use) => use.state === 'off' && use.otherwise === 'dropped' && isInside(use))?.field;
}

/** An image volume is dropped whole, with any other source that it has. */
function isInDroppedVolume({ field }: Fault, gated: readonly GatedUse[]): boolean {
  return gated.some(
    ({ gate, state, field: { path } }) =>
      gate === 'ImageVolume' && state === 'off' && startsWithPath(field.path, path.slice(0, -1)),
  );
}

/** Everything for which the server would refuse to create an object that it can decode. */
export function validate(
  object: KubeObject,
  schema: TypeSchema,
  { root, gated }: Decoded,
  target: Target,
): readonly Fault[] {
  const faultsOf = (subject: Field): Fault[] => {
    const checker = new Checker(object, target);
    checkMetadata(subject, checker);
    // Of a kind without checks of its own, only the metadata is judged.
    if (CHECKS.has(schema.id ?? '')) visit(subject, schema, checker);
    return checker.faults
      .filter((fault) => !isInDroppedVolume(fault, gated))
      .map((fault) => ({ ...fault, dropped: droppedFrom(fault, gated) }));
  };
  const faults = faultsOf(root);
  return faults.length === 0 ? faults : blameStrayDashes(faults, object, root, faultsOf);
}
