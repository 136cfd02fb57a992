import type { PodSource } from '../../kube/podSpecs';

/** Jobs that depend on each other in many separate chains can overlap in very many ways. */
const MOST_STAGES = 32;

/** For each role, those that have finished before it starts. A role can only depend on earlier ones. */
function finishedBefore(pods: readonly PodSource[]): Map<string | undefined, ReadonlySet<string | undefined>> {
  const finished = new Map<string | undefined, ReadonlySet<string | undefined>>();
  for (const { role, waits = [] } of pods) {
    const earlier = waits.flatMap(({ roles, until }) =>
      roles.flatMap((other) => [...(finished.get(other) ?? []), ...(until === 'complete' ? [other] : [])]),
    );
    finished.set(role, new Set(earlier));
  }
  return finished;
}

/** The largest sets of `chosen` that can exist at once. Past the limit there is one, of them all. */
export function stagesOf(chosen: readonly PodSource[], all: readonly PodSource[]): (readonly PodSource[])[] {
  const [alone, others] = [chosen.filter(({ isAlone }) => isAlone), chosen.filter(({ isAlone }) => !isAlone)];
  if (alone.length > 0) return [...(others.length > 0 ? stagesOf(others, all) : []), ...alone.map((pod) => [pod])];
  if (!all.some(({ waits }) => waits?.some(({ until }) => until === 'complete'))) return [chosen];
  const finished = finishedBefore(all);
  let stages: (readonly PodSource[])[] = [[]];
  for (const pod of chosen) {
    const joined = stages.map((stage) => [...stage.filter(({ role }) => !finished.get(pod.role)?.has(role)), pod]);
    const candidates = [...stages, ...joined];
    stages = candidates.filter((stage, i) =>
      candidates.every(
        (other, j) => !stage.every((one) => other.includes(one)) || (other.length === stage.length && j >= i),
      ),
    );
    if (stages.length > MOST_STAGES) return [chosen];
  }
  return stages;
}
