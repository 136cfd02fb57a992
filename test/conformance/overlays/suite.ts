import type { Suite } from '../suite';
import { generate } from './generate';
import { meaningsOf } from './judge';
import { digestOf, NEW_NAME, type Step, stepsOf } from './steps';

export const RECORDED = { seed: 1, count: 50 };

/** Digests of all texts, and of what each overlay that built before then means. */
export interface Entry {
  readonly index: number;
  readonly before: string;
  readonly steps: readonly { readonly texts: string; readonly after: string }[];
}

/** With the new name put back, and in an order that does not depend on it. */
function comparable(meanings: (string[] | undefined)[], oldName = NEW_NAME): (string[] | undefined)[] {
  return meanings.map((lines) => lines?.map((line) => line.replaceAll(NEW_NAME, oldName)).sort());
}

async function judge(seed: number, index: number, isWanted: (step: Step) => boolean) {
  const { files, overlays } = generate(seed, index);
  const all = comparable(await meaningsOf(files, overlays));
  const building = overlays.filter((_, i) => all[i]);
  const steps = [];
  for (const step of building.length > 0 ? stepsOf(files).filter(isWanted) : []) {
    const after = step.files && comparable(await meaningsOf(step.files, building), step.oldName);
    steps.push({ step, after });
  }
  return { files, before: all.filter(Boolean), steps };
}

const suite: Suite = {
  async record() {
    const entries: Entry[] = [];
    for (let index = 0; index < RECORDED.count; index++) {
      const { before, steps } = await judge(RECORDED.seed, index, ({ isHeldBack }) => !isHeldBack);
      const digests = steps.map(({ step, after }) => ({ texts: digestOf(step.files), after: digestOf(after) }));
      if (before.length > 0) entries.push({ index, before: digestOf(before), steps: digests });
    }
    return entries;
  },

  async report(_, { seed = 2, count = 200 }) {
    const rows = new Map<string, Record<string, string | number>>();
    const notes: string[] = [];
    for (let index = 0; index < count; index++) {
      const { files, before, steps } = await judge(seed, index, () => true);
      for (const { step, after } of steps) {
        const row = rows.get(step.sort) ?? { edit: step.sort, safe: 0, 'of those, edit an overlay': 0, 'of those, differ': 0, 'unsafe or refused': 0, 'unsafe, and differ': 0 }; // prettier-ignore
        rows.set(step.sort, row);
        const count = (key: string, is = true) => (row[key] = Number(row[key]) + Number(is));
        const differs = after !== undefined && digestOf(after) !== digestOf(before);
        count(step.isHeldBack ? 'unsafe or refused' : 'safe');
        count(step.isHeldBack ? 'unsafe, and differ' : 'of those, differ', differs);
        if (step.isHeldBack) continue;
        count(
          'of those, edit an overlay',
          Object.keys(files).some((path) => !path.startsWith('base/') && step.files[path] !== files[path]),
        );
        if (differs)
          notes.push(`case ${index}: ${step.title}${after.includes(undefined) ? ', and it no longer builds' : ''}`);
      }
    }
    return { rows: [...rows.values()], notes: notes.slice(0, 20), passed: notes.length === 0 };
  },
};

export default suite;
