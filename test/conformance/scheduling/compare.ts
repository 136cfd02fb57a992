import { parseAllDocuments } from 'yaml';
import { DEFAULT_RELEASE, releaseNamed } from '../../../server/src/kube/releases';
import type { ValueMap } from '../../../server/src/kube/value';
import { applyTextEdits } from '../../../server/src/manifest/edit/edit';
import { type FitResult, Fitting } from '../../../server/src/service/fitting';
import { project } from '../../support/project';
import { dependsOnTies, MOST_PODS, type Answer, type Scenario } from './scenario';

const asText = (objects: readonly ValueMap[]): string =>
  objects.map((object) => JSON.stringify(object)).join('\n---\n');

const IMPORTED = '# kubefit-inventory: formatVersion 2\n---\n';

/** The scenario as a user would keep it, with the workload's file first. */
export function filesOf(scenario: Scenario): Record<string, string> {
  const { kubernetesVersion, stock, featureGates, inventory, companions, workload } = scenario;
  const { workloadVersion = '' } = releaseNamed(kubernetesVersion ?? '') ?? DEFAULT_RELEASE;
  const runtimeConfig = featureGates.GenericWorkload ? { [workloadVersion]: true } : {};
  return {
    'app/app.yaml': asText([workload, ...companions]),
    // Only an import shows that a cluster has no slices.
    'cluster/cluster.yaml':
      (inventory.some(({ kind }) => kind === 'ResourceSlice') ? '' : IMPORTED) + asText(inventory),
    '.kubefit.yaml': JSON.stringify({
      kubernetesVersion,
      stock,
      featureGates,
      runtimeConfig,
      inventory: ['cluster/cluster.yaml'],
    }),
  };
}

/** What `kubefit fit` says of the workload. */
export function resultOf(scenario: Scenario): FitResult {
  const { service, path } = project(filesOf(scenario));
  return new Fitting(service.contextOf(path)!).outcomes()[0]!.result();
}

/** The scenario after each quick fix of its misfit. */
export function remedied(scenario: Scenario): { title: string; scenario: Scenario }[] {
  const { service, path } = project(filesOf(scenario));
  const misfits = service.findings(path).filter(({ rule }) => rule === 'does-not-fit');
  // A claim's own finding makes that claim fit, and says nothing of the pods.
  const isOnWorkload = ({ start }): boolean => start < JSON.stringify(scenario.workload).length;
  return misfits
    .filter(isOnWorkload)
    .flatMap((finding) => finding.fixes())
    .map((change) => {
      const [{ before, edits }] = change.files;
      const [workload, ...companions] = parseAllDocuments(applyTextEdits(before, edits)).map((one) => one.toJS());
      return { title: change.title, scenario: { ...scenario, workload, companions } };
    });
}

function minCountOf({ companions, workload }: Scenario): number {
  const group = JSON.stringify(companions.find(({ kind }) => kind === 'PodGroup') ?? workload);
  return Number(/"minCount":(\d+)/.exec(group)?.[1] ?? 0);
}

/** Each is `undefined` where the scheduler's own answer is open, or it was not asked. */
export interface Comparison {
  /** Kubefit says a plain "Fits", and in some run a pod stays Pending. */
  isWrongFit: boolean;
  sameVerdict?: boolean;
  sameHeadCount?: boolean;
  sameNodes?: boolean;
  /** The node that Kubefit shows is one with the highest score. */
  isBestNode?: boolean;
}

export function compare(scenario: Scenario, ours: FitResult, theirs: Answer): Comparison {
  const { wanted, bound, headCount, firstPod } = theirs;
  const minCount = minCountOf(scenario);
  const room = Math.min(ours.copies ?? Infinity, MOST_PODS);
  // With too few pods for its gang, the verdict on the PodGroup and a finding say so, and this one is not plain.
  const isShortOfGang = wanted < minCount && ours.unchecked.some(({ what }) => what === 'gang');
  const allStart = bound[0] >= wanted;
  const verdict = wanted > 0 && allStart ? 'fits' : 'does-not-fit';
  const isSurveyed =
    firstPod &&
    !firstPod.failed &&
    minCount === 0 &&
    !JSON.stringify([scenario.companions, scenario.workload]).includes('"topology"');
  return {
    isWrongFit: ours.verdict === 'fits' && ours.unchecked.length === 0 && !allStart,
    sameVerdict:
      isShortOfGang || (!allStart && bound[1] >= wanted)
        ? undefined
        : ours.verdict === verdict && ours.wanted === wanted,
    // While one pod's binding fails, the next may slip past it to another node.
    sameHeadCount:
      dependsOnTies(headCount) || theirs.bindingFailed ? undefined : (room < minCount ? 0 : room) === headCount[0],
    sameNodes: isSurveyed ? ours.nodes.toSorted().join() === firstPod.feasible.toSorted().join() : undefined,
    isBestNode: isSurveyed && firstPod.best.length > 0 ? firstPod.best.includes(ours.nodes[0] ?? '') : undefined,
  };
}

export function differencesIn({ isWrongFit, ...same }: Comparison): string[] {
  return [
    ...(isWrongFit ? ['isWrongFit'] : []),
    ...Object.entries(same).flatMap(([what, holds]) => (holds === false ? what : [])),
  ];
}
