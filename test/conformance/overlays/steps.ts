// What Kubefit offers for a case: each fix and rename alone, and all safe fixes together.
import { createHash } from 'node:crypto';
import { applyTextEdits } from '../../../server/src/manifest/edit/edit';
import { project, relative } from '../../support/project';
import { Random } from '../random';

export const NEW_NAME = 'renamed-zz';
const NAMES =
  /(?<=(?:name"?: ?"?|name=|request"?: ?"?|Name"?: ?"?))(one-gpu|two-gpus|card|spare|small|gpu|extra|cache|models)(?![\w.-])/g;
const RENAMES = 3;

export interface Step {
  readonly sort: 'fix' | 'migration' | 'all fixes' | 'rename';
  readonly title: string;
  /** Kubefit calls it unsafe, or refuses it. */
  readonly isHeldBack: boolean;
  /** Every file afterwards. `undefined` if it is refused. */
  readonly files: Record<string, string> | undefined;
  readonly oldName?: string;
}

export function digestOf(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 12);
}

export function stepsOf(files: Record<string, string>): Step[] {
  const { service, files: texts } = project(files);
  const changed = (edited) => ({
    ...files,
    ...Object.fromEntries(
      edited.map(({ path, before, edits }) => [relative(path), applyTextEdits(before ?? '', edits)]),
    ),
  });
  const changes = [...texts.keys()]
    .flatMap((path) => service.findings(path))
    .flatMap((finding) => finding.automaticFix() ?? []);
  const fixes = changes.map((change): Step => ({
    sort: change.title.startsWith('Migrate') ? 'migration' : 'fix',
    title: change.title,
    isHeldBack: change.safety !== 'safe',
    files: changed(change.files),
  }));
  const places = [...texts].flatMap(([path, text]) => [...text.matchAll(NAMES)].map(({ index }) => ({ path, index })));
  const renames = new Random(digestOf(files))
    .shuffle(places)
    .slice(0, RENAMES)
    .flatMap(({ path, index }): Step[] => {
      const rename = service.editing(path).rename(index + 1);
      if (!rename) return [];
      const change = rename.to(NEW_NAME);
      const isRefused = 'refused' in change;
      const title = `${rename.name} at ${relative(path)}:${index}${isRefused ? `: ${change.refused}` : ''}`;
      const after = isRefused ? undefined : changed(change.files);
      return [{ sort: 'rename', title, isHeldBack: isRefused, files: after, oldName: rename.name }];
    });
  const outcome = service.fixAll([...texts.keys()], { unsafe: false });
  if (!outcome.converged) throw new Error('The fixes do not converge.');
  const all: Step = { sort: 'all fixes', title: 'kubefit fix', isHeldBack: false, files: changed(outcome.files) };
  const distinct = new Map([...fixes, ...renames].map((step) => [digestOf(step.files ?? step.title), step]));
  return [...distinct.values(), all];
}
