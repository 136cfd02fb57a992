import { formatPath } from '../../../kube/value';
import type { ManifestDocument } from '../../../manifest/document';
import { contentsOf, type KubeObject } from '../../../manifest/objects';
import type { Amendment } from '../../../workspace/kustomize/amendments';
import { isKustomization } from '../../../workspace/kustomize';
import { type Kustomization, select, type Written } from '../../../workspace/kustomize/kustomization';
import { inlinePatchesOf, usesOf } from '../../../workspace/kustomize/patchViews';
import { literal, readSelection, type Selection } from '../../../workspace/kustomize/selection';
import { partsWith, startOfName } from '../../../workspace/kustomize/together';
import { dottedSegments, fieldsAt, touchesOf } from '../../../workspace/kustomize/touches';
import type { Scope } from '../../../workspace/scope';
import { declared, directoryOf, nameFieldOf, objectDirectory } from './directory';
import { type Mention, mentionsIn } from './mentions';
import { OBJECT_SORTS, sortOf } from './sorts';

function holderOf({ document }: Written): KubeObject[] {
  return contentsOf(document).slice(0, 1);
}

/** The name in a selection stands for what it selects, and may have a prefix that a build gave it. */
function inSelection(selection: Selection, selected: readonly KubeObject[], scope: Scope): Mention[] {
  const { nameField: field, kind } = selection;
  const text = literal(selection, selection.name);
  const [object] = holderOf(selection);
  const first = selected.find((each) => sortOf(each));
  const sort = first ? sortOf(first) : OBJECT_SORTS.find(({ title }) => title === kind);
  if (text === undefined || !object || !sort) return [];
  const name = first?.name ?? text;
  const declarations = selected
    .filter((each) => sortOf(each) === sort)
    .flatMap((each) => declared(each, nameFieldOf(each)));
  const directory = first ? directoryOf(sort, () => declarations) : objectDirectory(sort, object, scope);
  return [
    { object, field, role: 'use', directory, name, start: first ? startOfName(text, first, scope) : 0, on: 'value' },
  ];
}

/** In a path such as `spec.volumes.[name=data]`, the value stands for whatever the field that it is compared with does. */
function inPaths(amendment: Amendment, selected: readonly KubeObject[], scope: Scope): Mention[] {
  if (amendment.form !== 'copy' && amendment.form !== 'replace') return [];
  const parts = selected.flatMap((each) => partsWith(each, scope));
  return touchesOf(amendment).flatMap(({ path, ...written }) =>
    path.flatMap((step, i): Mention[] => {
      if (typeof step !== 'object' || step.key === undefined) return [];
      const { key, value } = step;
      const text = written.field.string ?? '';
      const segmentEnd = dottedSegments(text)
        .slice(0, i + 1)
        .reduce((from, segment) => text.indexOf(segment, from) + segment.length, 0);
      const start = segmentEnd - 1 - (value?.length ?? 0);
      return parts.flatMap((part) => {
        const compared = fieldsAt(part.root, { path: [...path.slice(0, i + 1), key] }).map((each) =>
          formatPath(each.path),
        );
        const same = mentionsIn(part, scope).filter(
          ({ field, name }) => name === value && compared.includes(formatPath(field.path)),
        );
        return same.flatMap((mention) =>
          holderOf(written).map((object): Mention => ({
            ...mention,
            object,
            field: written.field,
            role: 'use',
            start,
          })),
        );
      });
    }),
  );
}

function ownersOf({ file }: ManifestDocument, scope: Scope): Kustomization[] {
  return scope.kustomizations.buildsAround(file).graph.writtenIn(file);
}

/** The names in the targets and replacements of a document, and the name by which a patch finds its base. */
export function mentionsInKustomization(document: ManifestDocument, scope: Scope): Mention[] {
  const builds = scope.kustomizations.buildsAround(document.file);
  const owners = ownersOf(document, scope);
  const amendments = new Set([...owners.flatMap((owner) => builds.amendmentsBy(owner)), ...usesOf(document, scope)]);
  const own = [...amendments].filter(({ selection }) => selection.document === document);
  const ofOthers = owners.length > 0 || isKustomization(document.file) ? [] : inlinePatchesOf(document);
  return [
    ...own.flatMap((amendment) => {
      const selected = builds.objectsOf(amendment);
      return [...inSelection(amendment.selection, selected, scope), ...inPaths(amendment, selected, scope)];
    }),
    ...ofOthers
      .flatMap((patch) => select({ document: patch.document, field: patch.field.parent ?? patch.field }, 'target'))
      .flatMap((target) => inSelection(readSelection(target, 'pattern'), [], scope)),
  ];
}
