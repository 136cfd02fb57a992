import type { TypeSchema } from '../../kube/apiSchemas';
import { Field } from '../../kube/field';
import { podsOf } from '../../kube/podSpecs';
import { formatPath, isMap } from '../../kube/value';
import { serverView, typeName, type GatedUse } from '../cluster/serverView';
import { forLatestObject } from '../latestObject';
import { admissionChecks } from './administration/admission';
import { definitionChecks } from './administration/definitions';
import { flowControlChecks } from './administration/flowControl';
import { nodeChecks } from './administration/nodes';
import { storageChecks } from './administration/storage';
import { Checker, type Check, type Fault } from './checker';
import { autoscalerChecks } from './controllers/autoscalers';
import { controllerChecks } from './controllers/controllers';
import { cronJobChecks } from './controllers/cronJobs';
import { jobChecks } from './controllers/jobs';
import { capacityChecks } from './dra/capacity';
import { claimChecks } from './dra/claims';
import { sliceChecks } from './dra/slices';
import { taintChecks } from './dra/taints';
import { everydayKindChecks } from './everydayKinds';
import { checkMetadata } from './metadata';
import { networkingChecks } from './networking';
import { checkPodClaims } from './pods/claims';
import { containerChecks } from './pods/containers';
import { envChecks } from './pods/env';
import { podChecks } from './pods/pods';
import { probeChecks } from './pods/probes';
import { projectionChecks } from './pods/projections';
import { schedulingChecks } from './pods/scheduling';
import { securityChecks } from './pods/security';
import { checkUserNamespace } from './pods/userNamespaces';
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

/** A create discards the first, and refuses the second whatever it holds. The third is large, and has no checks. */
const UNREAD = new Set(['status', 'ephemeralContainers', 'openAPIV3Schema']);

/** Parts before the whole, so that a check of the whole can tell which parts are already at fault. */
function visit(field: Field, schema: TypeSchema, checker: Checker): void {
  if (schema.type === 'list' || schema.type === 'map') {
    const entries = schema.type === 'list' ? schema.items : schema.values;
    // A null entry is an empty object to the server.
    if (entries.type === 'object')
      for (const entry of field.children()) if (!entry.isUnknown) visit(entry, entries, checker);
  } else if (schema.type === 'object') {
    const map = field.value;
    if (isMap(map)) {
      for (const key in map) {
        const value = map[key];
        const type = typeof value === 'object' && value !== null && !UNREAD.has(key) && schema.fields.get(key);
        if (type) visit(new Field(value, field, key), type, checker);
      }
    }
    CHECKS.get(typeName(schema))?.(field, checker);
  }
}

function droppedFrom({ rule, field }: Fault, gated: readonly GatedUse[]): Field | undefined {
  if (rule !== 'missing-field') return undefined;
  const isInside = (use: GatedUse): boolean => formatPath(use.field.path.slice(0, -1)) === formatPath(field.path);
  return gated.find((use) => use.state === 'off' && use.otherwise === 'dropped' && isInside(use))?.field;
}

/** Everything for which the server would refuse to create an object that it can decode. */
export const faultsOf = forLatestObject((object, context): readonly Fault[] => {
  const schema = context.schemas.schemaOf(object.apiVersion, object.kind);
  if (schema?.type === 'object') {
    const { root, gated } = serverView(object, context);
    const judge = (subject: Field): Fault[] => {
      const checker = new Checker(object, context);
      checkMetadata(subject, checker);
      // Of a kind without checks of its own, only the metadata is judged.
      if (CHECKS.has(typeName(schema))) visit(subject, schema, checker);
      return checker.faults.map((fault) => ({ ...fault, dropped: droppedFrom(fault, gated) }));
    };
    const faults = judge(root);
    return faults.length === 0 ? faults : blameStrayDashes(faults, object, root, judge);
  }
  const checker = new Checker(object, context);
  for (const { spec } of podsOf(object)) {
    checkPodClaims(spec, checker);
    checkUserNamespace(spec, checker);
  }
  return checker.faults.map((fault) => ({
    ...fault,
    message: `${fault.message} The ${object.kind} is accepted, but its pods will be refused.`,
    options: { ...fault.options, severity: 'warning' },
  }));
});
