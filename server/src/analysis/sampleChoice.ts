import type { KubeObject } from '../manifest/objects';
import type { Workload } from '../scheduler/workload';
import type { Scope } from '../workspace/scope';
import { beyondSample } from './beyondSample';
import type { Fit, Funnel } from './fit/answer';
import { matchClass } from './fit/classMatch';
import { sampleInventory } from './inventory/inventories';
import type { InventoryInUse } from './inventory/ownInventory';
import { classesFor, trial } from './trial';
import { Unknown } from './unknown';

interface OnSample {
  readonly inventory: InventoryInUse;
  readonly answer: Fit | Unknown;
}

/** How many of the clauses of its class an option's devices pass, from 0 to just under 1. */
function shareOfClass({ claim, option }: Funnel, { inventory }: InventoryInUse, scope: Scope): number {
  const deviceClass = classesFor([claim], scope).get(option.className);
  const stages = (deviceClass && matchClass(deviceClass, inventory)?.stages) ?? [];
  return stages.filter(({ left }) => left > 0).length / (stages.length + 1);
}

/** How many of its written tests an option's devices pass, from 0 to 1. */
function sharePassed(funnel: Funnel, inventory: InventoryInUse, scope: Scope): number {
  const { stages, blockedAt } = funnel;
  const written = stages.filter(({ kind }) => kind === 'class' || kind === 'clause' || kind === 'capacity');
  if (!blockedAt || !written.includes(blockedAt)) return 1;
  const at = written.indexOf(blockedAt);
  // Too few devices is nearer than none, and none is nearer than a selector that cannot even read them.
  const within =
    at === 0 ? shareOfClass(funnel, inventory, scope) : blockedAt.left > 0 ? 0.5 : blockedAt.failures > 0 ? 0 : 0.25;
  return (at + within) / written.length;
}

function progress({ answer, inventory }: OnSample, scope: Scope): number {
  if (answer instanceof Unknown) return -1;
  const { cause, funnels } = answer.explain();
  if (cause !== undefined && cause !== 'devices') return cause === 'copies' ? 3 : 2;
  return funnels.reduce((sum, funnel) => sum + sharePassed(funnel, inventory, scope) / funnels.length, 0);
}

/** The first sample that fits. Failing that, the one on which it gets furthest, as the one it was written for. */
export function chooseSample(
  owner: KubeObject,
  workload: Workload,
  names: readonly string[],
  scope: Scope,
): OnSample | undefined {
  const tried: OnSample[] = [];
  for (const name of names) {
    const inventory = sampleInventory(scope, name);
    if (inventory.problem) return { inventory, answer: new Unknown(inventory.problem) };
    const answer = trial(owner, 'all', workload, inventory, scope);
    if (!(answer instanceof Unknown) && answer.verdict === 'fits') return { inventory, answer };
    tried.push({ inventory, answer });
  }
  const scores = tried.map((one) => progress(one, scope));
  const best = tried[scores.indexOf(Math.max(...scores))];
  const doubt = best && !(best.answer instanceof Unknown) && beyondSample(best.answer, best.inventory, scope);
  return doubt ? { ...best, answer: doubt } : best;
}
