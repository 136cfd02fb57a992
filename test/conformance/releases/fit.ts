import { isDeepStrictEqual } from 'node:util';
import { compare, groupBy } from '../../../server/src/base/collections';
import type { Release } from '../../../server/src/kube/releases/release';
import { readBundled } from '../../support/project';
import { defaultTarget } from '../../support/target';
import { type Answer, answerOf, refereeAnswer } from '../fit/answers';
import { type Scenario, scenarioFor } from '../fit/scenario';
import { inBatches, percent } from '../suite';
import type { Json } from '../validation/seeds';
import type { Topic } from './topic';

/** The words that show that a scenario uses a gate, and the allocator's name for the feature. */
const GATES: Record<string, [words: RegExp, feature: string]> = {
  DRAConsumableCapacity: [
    /allowMultipleAllocations|"capacity":\{"requests|distinctAttribute|shareID/,
    'consumableCapacity',
  ],
  DRADeviceBindingConditions: [/"bind/, 'deviceBindingAndStatus'],
  DRADeviceTaints: [/"taints?"|"tolerations"/, 'deviceTaints'],
  DRAFractionalCapacityRange: [/$^/, 'fractionalCapacityRange'],
  DRAListTypeAttributes: [/"hasLists":true/, 'listTypeAttributes'],
  DRAPartitionableDevices: [/Counters"|perDeviceNodeSelection/, 'partitionableDevices'],
};

const poolOf = ({ spec }: Json): string => `${spec.driver} ${spec.pool.name}`;

const hasLateAll = ({ spec }: Json): boolean =>
  spec.devices.requests.some(({ firstAvailable = [] }: Json) =>
    firstAvailable.slice(1).some(({ allocationMode }: Json) => allocationMode),
  );

/** Moves a pool's counters into each of its slices that draw on them. */
function withOwnCounters(slices: Json[]): Json[] {
  return [...groupBy(slices, (slice) => `${poolOf(slice)} ${slice.spec.pool.generation}`).values()].flatMap((pool) => {
    const counters = pool.filter(({ spec }) => spec.sharedCounters);
    if (counters.length === 0) return pool;
    return pool
      .filter((slice) => !counters.includes(slice))
      .map(({ spec, ...slice }) => {
        const resourceSliceCount = Math.max(1, spec.pool.resourceSliceCount - 1);
        return {
          ...slice,
          spec: {
            ...spec,
            pool: { ...spec.pool, resourceSliceCount },
            sharedCounters: counters[0].spec.sharedCounters,
          },
        };
      });
  });
}

/** Whether the answer is the same in whichever order pools are tried: in whole, or but for the devices and copies. */
function independenceOf({ slices, claims, hasDamagedPool }: Scenario): 'whole' | 'verdict' | undefined {
  const asked = JSON.stringify(claims);
  const spansDrivers = /"deviceClassName":"(any|unguarded)"/.test(asked);
  const rivals = [...groupBy(slices as Json[], ({ spec }) => (spansDrivers ? '' : spec.driver)).values()].some((some) =>
    some.some((a) =>
      some.some((b) => poolOf(a) !== poolOf(b) && (!a.spec.nodeName || a.spec.nodeName === b.spec.nodeName)),
    ),
  );
  const published = JSON.stringify(slices);
  if (!rivals && !/"bindingConditions"/.test(published) && !(hasDamagedPool && new Set(slices.map(poolOf)).size > 1))
    return 'whole';
  const mayAbort = hasDamagedPool || /"selectors"|"allocationMode"|distinctAttribute|"(big|unguarded)"/.test(asked);
  return mayAbort || /Counters"/.test(published) ? undefined : 'verdict';
}

/** The next scenario that the release can have, stock or with every gate on. */
export function fitScenario(
  release: Release,
  seed: number,
  index: number,
): { scenario: Scenario; isStock: boolean; isWhole: boolean } {
  const { gates, schemas } = defaultTarget(readBundled, release);
  const { behaviour } = release;
  const isStock = index % 3 === 0;
  const isUsable = (gate: string): boolean =>
    gates.info(gate) !== undefined && !(behaviour.mixesUpCapacities && gate === 'DRAConsumableCapacity');
  const gatesOff = Object.keys(GATES).filter((gate) => !isUsable(gate) || (isStock && !gates.info(gate)?.default));
  const features = Object.fromEntries(
    Object.entries(GATES).flatMap(([gate, [, feature]]) =>
      gate === 'DRAListTypeAttributes' ? [] : [[feature, !gatesOff.includes(gate)]],
    ),
  );
  const ruleVersion = schemas.kinds().find(({ kind }) => kind === 'DeviceTaintRule')?.apiVersion ?? '';
  for (let attempt = 0; ; attempt++) {
    const drawn = scenarioFor(seed, index * 1000 + attempt);
    const text = JSON.stringify(drawn);
    const isRefused = !behaviour.countersInOwnSlices && /"effect":"None"|"nothing"/.test(text);
    // Kubefit says `unknown` to these.
    const isErratic = behaviour.mixesUpAlternatives && drawn.claims.some(hasLateAll);
    if (isRefused || isErratic || gatesOff.some((gate) => GATES[gate]![0].test(text))) continue;
    const sorted = drawn.slices.toSorted((a: Json, b: Json) => compare(a.metadata.name, b.metadata.name));
    const slices = behaviour.ordersDevices
      ? drawn.slices
      : behaviour.countersInOwnSlices
        ? sorted
        : withOwnCounters(sorted);
    // The API server refuses a slice that draws on counters which it lacks.
    const lacksCounters = ({ spec }: Json): boolean =>
      !spec.sharedCounters && /consumesCounters/.test(JSON.stringify(spec));
    if (!behaviour.countersInOwnSlices && slices.some(lacksCounters)) continue;
    const taintRules = drawn.taintRules.map((rule) => ({ ...rule, apiVersion: ruleVersion }));
    const scenario = { ...drawn, slices, taintRules, release, gatesOff, features };
    const independence = behaviour.ordersDevices ? 'whole' : independenceOf(scenario);
    // These allocators try the devices of a large request in every order.
    const isSlow = !behaviour.takesDevicesOnce && slices.some(({ spec }: Json) => spec.devices?.length > 7);
    if (independence && !isSlow) return { scenario, isStock, isWhole: independence === 'whole' };
  }
}

const promised = (answer: Answer, isWhole: boolean): Answer =>
  isWhole ? answer : { verdict: answer.verdict, ...(answer.nodes && { nodes: answer.nodes }) };

export const fit: Topic<Answer> = {
  counts: { recorded: 150, live: 1500 },

  ask: (referee, seed, count) =>
    inBatches(count, async (index) => {
      const { scenario, isWhole } = fitScenario(referee.release, seed, index);
      const ask = (maxCopies: number): Promise<Answer> => refereeAnswer(referee, { ...scenario, maxCopies });
      // A crash gives no pod its devices, like any other error.
      const crash = (error: unknown): Answer =>
        (String(error).includes('panic') ? { verdict: 'error' } : Promise.reject(error)) as Answer;
      const answer = await ask(isWhole ? scenario.maxCopies : 0).catch(() =>
        ask(0).then((once) => promised(once, false), crash),
      );
      return promised(answer, isWhole);
    }),

  judge(release, seed, answers) {
    const trials = answers.map((theirs, index) => {
      const { scenario, isStock, isWhole } = fitScenario(release, seed, index);
      return {
        index,
        isStock,
        theirs,
        ours: promised(answerOf(scenario), isWhole && (theirs.verdict !== 'fits' || theirs.devices !== undefined)),
      };
    });
    const rows = [...groupBy(trials, ({ isStock }) => (isStock ? 'stock' : 'all on'))].map(([profile, some]) => {
      const share = (among: typeof trials, ...parts: (keyof Answer)[]): string =>
        percent(
          among.filter(({ ours, theirs }) => parts.every((part) => isDeepStrictEqual(ours[part], theirs[part]))).length,
          among.length,
        );
      const detailed = some.filter(({ theirs }) => theirs.devices);
      return {
        Profile: profile,
        Scenarios: some.length,
        Fits: some.filter(({ theirs }) => theirs.verdict === 'fits').length,
        'Verdict and nodes': share(some, 'verdict', 'nodes'),
        'In a fixed order': detailed.length,
        Devices: share(detailed, 'devices'),
        Copies: share(detailed, 'copies'),
      };
    });
    const notes = trials
      .filter(({ ours, theirs }) => !isDeepStrictEqual(ours, theirs))
      .map(
        ({ index, ours, theirs }) =>
          `Scenario ${index}: ours ${JSON.stringify(ours)}, theirs ${JSON.stringify(theirs)}`,
      );
    return { rows, notes, passed: notes.length === 0 };
  },
};
