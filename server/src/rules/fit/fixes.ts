import type { Edit as ClaimEdit } from '../../fit/answer';
import type { Path } from '../../kube/value';
import type { Edit } from '../../manifest/edit/edit';
import { suggestionsOf, type Judgement } from '../../workspace/fit/judgement';
import { originOf } from '../../workspace/fit/subject';
import { groupBy } from '../../workspace/references';
import type { Fix } from '../rule';

function inDocument(edit: ClaimEdit): Edit {
  const path: Path = [...(originOf(edit.claim).spec?.path ?? []), ...edit.path];
  switch (edit.kind) {
    case 'set':
    case 'append':
      return { op: edit.kind, path, value: edit.value };
    case 'rename':
      return { op: 'rename', path, key: edit.key };
    case 'remove':
      return { op: 'remove', path };
    case 'splice':
      return { op: 'splice', path, start: edit.span.start, end: edit.span.end, text: edit.text };
  }
}

/** The nearest changes that were simulated and fit. Each changes what is asked for, so none is ever automatic. */
export function fixesFor(judgement: Judgement): Fix[] {
  const { subject, inventory } = judgement;
  const here = subject.object.document;
  const purpose = inventory?.source === 'sample' ? `to fit sample ${inventory.name}` : 'to fit';
  return suggestionsOf(judgement).map(({ title, edits }) => {
    const byDocument = groupBy(edits, ({ claim }) => originOf(claim).object.document);
    const targets = [...byDocument].map(([document, own]) => ({ document, edits: own.map(inDocument) }));
    return {
      title: `${title.replaceAll('`', '')}, ${purpose}`,
      safety: 'on-request',
      edits: targets.find(({ document }) => document === here)?.edits ?? [],
      elsewhere: targets.filter(({ document }) => document !== here),
    };
  });
}
