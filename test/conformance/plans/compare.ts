import { valueAt, type ValueMap } from '../../../server/src/kube/value';
import { Planning, type PlanResult, type RemedyResult } from '../../../server/src/service/planning';
import { project } from '../../support/project';
import { times } from '../fit/devices';
import { filesOf } from '../scheduling/compare';
import { HOSTNAME } from '../scheduling/names';
import type { Part, Scenario } from './scenario';

/** In how many of the real scheduler's runs every pod started. */
export interface Answer {
  runs: number;
  started: number;
}

export function planningOf({ featureGates, inventory, parts, configuration }: Scenario): Planning {
  const [workload, ...companions] = parts.flatMap((part) => [part.workload, ...part.companions]);
  const cluster = [...inventory, ...(configuration ? [configuration] : [])];
  const { service, path } = project(filesOf({ stock: false, featureGates, inventory: cluster, workload, companions }));
  return Planning.of([service.contextOf(path)!])!;
}

export function faultIn(
  { verdict, unchecked }: Pick<PlanResult, 'verdict' | 'unchecked'>,
  { runs, started }: Answer,
): string | undefined {
  if (verdict === 'fits' && unchecked.length === 0 && started < runs)
    return `fits, but started in ${started} of ${runs} runs`;
  return verdict === 'does-not-fit' && started > 0
    ? `does not fit, but started in ${started} of ${runs} runs`
    : undefined;
}

export const handleOf = ({ workload }: Part): string => `${workload.kind}/${(workload.metadata as ValueMap).name}`;

/** The node and its slices again, under another name. */
function copyOf(inventory: ValueMap[], like: string, name: string): ValueMap[] {
  const own = inventory.filter((object) =>
    [
      valueAt(object, ['metadata', 'labels', HOSTNAME]),
      object.kind === 'ResourceSlice' && valueAt(object, ['spec', 'nodeName']),
    ].includes(like),
  );
  return JSON.parse(JSON.stringify(own).replaceAll(like, name));
}

/** The scenario with a remedy written into its objects, as a user would write it. */
export function remedied(
  scenario: Scenario,
  { scale = [], addNodes = [], affinity = [], configuration }: RemedyResult,
): Scenario {
  const changed: Scenario = structuredClone(scenario);
  const partNamed = (handle: string): Part => changed.parts.find((part) => handleOf(part) === handle)!;
  for (const { workload, count } of scale) {
    const part = Object.assign(partNamed(workload), { pods: count });
    Object.assign(part.workload.spec as ValueMap, {
      [part.workload.kind === 'Job' ? 'parallelism' : 'replicas']: count,
    });
  }
  for (const { workload, term } of affinity) {
    const spec = valueAt(partNamed(workload).workload, ['spec', 'template', 'spec']) as {
      affinity?: Record<string, ValueMap>;
    };
    ((spec.affinity ??= {}).podAffinity ??= {}).preferredDuringSchedulingIgnoredDuringExecution = [term];
  }
  for (const { like, count } of addNodes)
    changed.inventory.push(...times(count, (i) => copyOf(scenario.inventory, like, `new-${i + 1}`)).flat());
  return { ...changed, configuration: configuration ?? changed.configuration };
}
