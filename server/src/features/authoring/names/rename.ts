import { groupBy } from '../../../base/collections';
import { Field } from '../../../kube/field';
import { formatPath, sameValue } from '../../../kube/value';
import { ManifestDocument } from '../../../manifest/document';
import { applyTextEdits, type TextEdit } from '../../../manifest/edit/edit';
import { canBePlain } from '../../../manifest/edit/strings';
import { PatchView } from '../../../manifest/patchView';
import { deviceClassNamed } from '../../../analysis/inventory';
import type { Scope } from '../../../workspace/scope';
import type { Cursor, DocumentSpan, Rename } from '../../provider';
import type { Mention } from './mentions';
import { OverlayCheck } from './overlayObstacles';
import { distinctSpans, mentionAt, mentionsOf, originOf, spanOfName, branchesOf } from './resolve';
import { DEVICE_CLASS } from './sorts';

/** Why the name cannot be changed at all. */
function obstacle(mention: Mention, scope: Scope): string | undefined {
  const { title, syntax } = mention.directory.sort;
  if (!syntax) return `Kubefit does not know every field that can name a ${title}, so it does not rename one.`;
  const origin = originOf(mention, scope);
  if (origin?.object.document.isImported)
    return `The ${title} "${mention.name}" is known only from an import, so only its uses would change.`;
  if (origin) return undefined;
  return `No ${title} "${mention.name}" is defined in view, so only its uses would change.`;
}

function clash(mentions: readonly Mention[], newName: string, scope: Scope): string | undefined {
  for (const { directory } of mentions) {
    const rival = directory.find(newName);
    if (rival) {
      const where = scope.displayPath(rival.object.document.file);
      return `There is already a ${directory.sort.title} "${newName}", in ${where}.`;
    }
    const driver = directory.sort === DEVICE_CLASS ? deviceClassNamed(scope, newName)?.driver : undefined;
    if (driver) return `The driver ${driver} installs a DeviceClass "${newName}".`;
  }
  return undefined;
}

/** Unquoted, a name such as `no` or `1e3` would stop being a string. */
function editAt({ document, start, end }: DocumentSpan, newName: string): TextEdit {
  const isBare = /[\s,[{]/.test(document.text.charAt(start - 1)) && !/[\w/.-]/.test(document.text.charAt(end));
  return { start, end, text: isBare && !canBePlain(newName, true) ? `"${newName}"` : newName };
}

/** The first field, other than the `intended` ones, that differs between two readings. */
function strayChange(before: Field, after: Field, intended: ReadonlySet<string>): Field | undefined {
  if (sameValue(before.value, after.value) || intended.has(formatPath(before.path))) return undefined;
  const children = before.children();
  if (children.length === 0) return before;
  return children.map((child) => strayChange(child, after.get(child.key ?? ''), intended)).find(Boolean);
}

/** Through an anchor, the same text may also stand in a field that means something else. */
function sideEffect(document: ManifestDocument, edits: TextEdit[], mentions: readonly Mention[]): Field | undefined {
  const edited = branchesOf(new ManifestDocument(document.file, applyTextEdits(document.text, edits), document.listOf));
  return branchesOf(document)
    .map((reading, i) => {
      const intended = new Set(
        mentions.flatMap(({ object: { document }, field: { path } }) => {
          if (document instanceof PatchView)
            return document.outer === reading ? formatPath(document.pathInOuter(path)) : [];
          return document === reading ? formatPath(path) : [];
        }),
      );
      return strayChange(reading.root, edited[i]?.root ?? new Field(undefined), intended);
    })
    .find(Boolean);
}

function renameTo(mention: Mention, newName: string, scope: Scope): ReturnType<Rename['to']> {
  const { title, syntax } = mention.directory.sort;
  const problem = syntax?.(newName);
  const refused = obstacle(mention, scope) ?? (problem && `The name of a ${title} ${problem}.`);
  if (refused) return { refused };
  const mentions = newName === mention.name ? [] : mentionsOf(mention, scope);
  const [first, ...others] = mentions;
  const taken =
    clash(mentions, newName, scope) ?? (first && new OverlayCheck([first, ...others], newName, scope).obstacle());
  if (taken) return { refused: taken };

  const elsewhere = [];
  for (const [document, places] of groupBy(distinctSpans(mentions), (place) => place.document)) {
    const edits = places.map((place) => editAt(place, newName));
    const stray = sideEffect(document, edits, mentions);
    if (stray) {
      const where = `${formatPath(stray.path)} in ${scope.displayPath(document.file)}`;
      return { refused: `Through a YAML anchor, this would also change ${where}.` };
    }
    elsewhere.push({ document, edits: edits.map((edit) => ({ op: 'source' as const, ...edit })) });
  }
  return { title: `Rename ${title} ${mention.name} to ${newName}`, safety: 'on-request', edits: [], elsewhere };
}

export function renameAt(cursor: Cursor): Rename | undefined {
  const mention = mentionAt(cursor);
  if (!mention) return undefined;
  const { document, start, end } = spanOfName(mention);
  const written = document.spanOf(mention.field.path, mention.on);
  const span = written.start <= start && end <= written.end ? { start, end } : written;
  return { span, name: mention.name, to: (newName) => renameTo(mention, newName, cursor.scope) };
}
