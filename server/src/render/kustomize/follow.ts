import type { Field } from '../../kube/field';
import { sameValue } from '../../kube/value';
import { leavesOf, type Written } from '../passage';

/** What the items of Kubernetes' lists are told apart by, the more telling first. */
const MERGE_KEYS = ['mountPath', 'devicePath', 'containerPort', 'port', 'name', 'ip', 'topologyKey', 'type'];

/** From the top of the object down to `field`, without the top. */
export function trailOf(field: Field, top: Field): Field[] {
  return field.parent && field.path.length > top.path.length ? [...trailOf(field.parent, top), field] : [];
}

function likeness(written: Field, rendered: Field): number {
  const depth = written.path.length;
  return leavesOf(written).filter(({ path, value }) => sameValue(value, rendered.at(...path.slice(depth)).value))
    .length;
}

/** The item of a written list that became `rendered`. Unless `isStrict`, its name may have changed on the way. */
function itemFor(list: Field, rendered: Field, isStrict: boolean): Field | undefined {
  const items = list.items();
  const key = MERGE_KEYS.find((name) => rendered.has(name) && items.some((item) => item.has(name)));
  const idOf = (item: Field): Field => (key ? item.get(key) : item);
  const isTwin = (item: Field): boolean => sameValue(idOf(item).value, idOf(rendered).value);
  const twins = items.filter(isTwin);
  const earlier = rendered.parent?.items().slice(0, Number(rendered.key)).filter(isTwin).length ?? 0;
  const twin = twins[earlier] ?? twins[0];
  if (twin || (isStrict && key)) return twin;
  const [best] = items
    .map((item) => ({ item, score: 2 * likeness(item, rendered) + Number(item.key === rendered.key) }))
    .sort((a, b) => b.score - a.score);
  return best && best.score > (isStrict ? 1 : 0) ? best.item : undefined;
}

/** The written field that stands for the end of a trail. */
export function follow(from: Field, trail: readonly Field[], isStrict: boolean): Field | undefined {
  return trail.reduce<Field | undefined>((written, step) => {
    if (typeof step.key === 'number') return written && itemFor(written, step, isStrict);
    return written?.has(step.key ?? '') ? written.get(step.key ?? '') : undefined;
  }, from);
}

export function stepsOfPointer(operation: Field): string[] {
  const steps = (operation.get('path').string ?? '').split('/').slice(1);
  return steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}

/** Whether an operation's path leads along a trail. Indexes shift as items come and go, so they need not agree. */
export function leadsAlong(steps: readonly string[], keys: readonly Field['key'][]): boolean {
  return steps.every((step, i) => (typeof keys[i] === 'number' ? /^(\d+|-)$/.test(step) : step === keys[i]));
}

/** The same as `follow` for a JSON 6902 patch, the last operation first. */
export function followOperations({ passage, field }: Written, trail: readonly Field[], isStrict: boolean): Written[] {
  const keys = trail.map(({ key }) => key);
  return field
    .items()
    .toReversed()
    .flatMap((operation) => {
      const [steps, value] = [stepsOfPointer(operation), operation.get('value')];
      const reached = trail[steps.length - 1];
      if (!reached || !/^(add|replace)$/.test(operation.get('op').string ?? '') || !leadsAlong(steps, keys)) return [];
      const isThere =
        steps.every((step, i) => step === `${keys[i]}`) || likeness(value, reached) === leavesOf(value).length;
      const found = isThere || !isStrict ? follow(value, trail.slice(steps.length), isStrict) : undefined;
      return found ? [{ passage, field: found }] : [];
    });
}
