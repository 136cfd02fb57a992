import { closure, groupBy, Numbering } from '../../../base/collections';
import type { Field } from '../../../kube/field';
import { podsOf } from '../../../kube/podSpecs';
import { formatPath } from '../../../kube/value';
import type { ManifestDocument } from '../../../manifest/document';
import { outermost } from '../../../manifest/embedded';
import type { KubeObject } from '../../../manifest/objects';
import { patchTextOf, readingsOf } from '../../../workspace/kustomize/patchViews';
import { isSameClaimEntry, podGroupOf, workloadOf } from '../../../workspace/references';
import type { Scope } from '../../../workspace/scope';
import type { Cursor, DocumentSpan } from '../../provider';
import { declared, type Declaration } from './directory';
import { mentionsInKustomization } from './kustomization';
import { mentionsIn, type Mention } from './mentions';
import { CLAIM_ENTRY } from './sorts';

/** With each `else` branch of a template, which holds names of its own. */
export function branchesOf(document: ManifestDocument): ManifestDocument[] {
  const trunk = document.trunk ?? document;
  return [trunk, ...trunk.branches];
}

function namesIn(readings: readonly ManifestDocument[], scope: Scope): Mention[] {
  return readings
    .flatMap((reading) => {
      const selecting = mentionsInKustomization(reading, scope);
      const isSelecting = ({ field }: Mention): boolean =>
        selecting.some((each) => formatPath(each.field.path) === formatPath(field.path));
      const others = reading.objects.flatMap((object) => mentionsIn(object, scope));
      return [...selecting, ...others.filter((each) => !isSelecting(each))];
    })
    .filter(({ name }) => name !== '');
}

/** The name itself, without quotes. For an alias, where its anchor spells it. */
export function spanOfName({
  object: { document },
  field,
  name,
  start = 0,
  on,
}: Declaration & Partial<Mention>): DocumentSpan {
  if (on !== 'key') return { document, ...document.spanInString(field.path, { start, end: start + name.length }) };
  const at = document.text.indexOf(name, document.spanOf(field.path, 'key').start + start);
  return { document, start: at, end: at + name.length };
}

export function mentionAt({ document, offset, scope }: Cursor): Mention | undefined {
  const touches = ({ start, end }: { start: number; end: number }): boolean => start <= offset && offset <= end;
  const around = namesIn(branchesOf(document), scope).filter(({ object, field, on }) =>
    touches(object.document.spanOf(field.path, on)),
  );
  return around.find((mention) => touches(spanOfName(mention))) ?? around[0];
}

/** What a use leads to. A declaration is its own target, unless it is in a patch and its base has it too. */
export function targetOf(mention: Mention): Declaration | undefined {
  const isObjectName = mention.role === 'declaration' && mention.directory.sort.group !== undefined;
  return isObjectName ? mention : mention.directory.find(mention.name);
}

function sharedEntries(object: KubeObject, entry: Field, scope: Scope): [KubeObject | undefined, Field | undefined] {
  if (object.kind === 'PodGroup') {
    const workload = workloadOf(object, scope);
    return [workload?.target, workload?.template];
  }
  const holder = formatPath(entry.path.slice(0, -2));
  const pod = podsOf(object).find(({ spec }) => formatPath(spec.path) === holder);
  const group = pod && podGroupOf(object, pod, scope)?.target;
  return [group, group?.root.get('spec')];
}

/** A pod shares its group's claim only under the same name, and the group's is copied from its template. */
export function sharedWith({ object, field }: Declaration, scope: Scope): Declaration | undefined {
  const entry = field.parent;
  if (!entry) return undefined;
  const [owner, spec] = sharedEntries(object, entry, scope);
  const same = spec?.select('resourceClaims', '*').find((other) => isSameClaimEntry(entry, other));
  return owner && same && declared(owner, same.get('name'))[0];
}

/** The declaration at the end of the chain: all mentions with the same origin must keep the same name. */
export function originOf(mention: Mention, scope: Scope): Declaration | undefined {
  let origin = targetOf(mention);
  if (mention.directory.sort !== CLAIM_ENTRY) return origin;
  for (let next = origin; next; next = sharedWith(next, scope)) origin = next;
  return origin;
}

/** Every declaration that a mention stands for in some build, with those that they are shared with. */
function originsOf(mention: Mention, scope: Scope): Declaration[] {
  const { role, directory, name } = mention;
  const found = role === 'declaration' && directory.sort.group !== undefined ? [mention] : directory.findAll(name);
  if (directory.sort !== CLAIM_ENTRY) return found;
  const chain: Declaration[] = [];
  for (const first of found)
    for (let next: Declaration | undefined = first; next; next = sharedWith(next, scope)) chain.push(next);
  return chain;
}

/** All that mention the same thing. An object that is not in the workspace is known by its kind and name alone. */
export function mentionsOf(mention: Mention, scope: Scope): Mention[] {
  const { name, directory } = mention;
  // An overlay that is missed would keep the old name.
  scope.kustomizations.graphAround(scope.file);
  const origins = originsOf(mention, scope);
  if (origins.length === 0 && directory.sort.group === undefined) return [mention];
  const documents = new Set([
    ...scope
      .files()
      .flatMap((file) => file.documents.filter(({ text, isImported }) => !isImported && text.includes(name))),
    ...scope.kustomizations
      .buildsAround(scope.file)
      .documents()
      .filter(({ text }) => text.includes(name)),
    ...[mention, ...origins].map(
      ({ object: { document } }) => branchesOf(outermost(document, { start: 0, end: 0 }).document)[0] ?? document,
    ),
  ]);
  const namesakes = [...documents]
    .flatMap((document) => namesIn(readingsOf(document, scope), scope))
    .filter((other) => other.name === name && other.directory.sort === directory.sort);

  // A declaration is the same in every branch of a template, where an item's place in its list may differ.
  const numbers = new Numbering<ManifestDocument | undefined>();
  const keyOf = ({ object, field: { path } }: Declaration): string =>
    `${numbers.of(branchesOf(object.document)[0])} ${formatPath(typeof path.at(-2) === 'number' ? path.slice(0, -2) : path)}`;
  const keysOf = (declarations: readonly Declaration[]): string[] =>
    declarations.length > 0 ? declarations.map(keyOf) : [''];
  const keyed = namesakes.map((other) => ({ other, keys: keysOf(originsOf(other, scope)) }));
  const byKey = groupBy(
    keyed.flatMap(({ keys }) => keys.map((key) => ({ key, keys }))),
    ({ key }) => key,
  );
  // One use that stands for two declarations ties their names together.
  const tied = closure(keysOf(origins), (key) => byKey.get(key)?.flatMap(({ keys }) => keys) ?? []);
  return keyed.filter(({ keys }) => keys.some((key) => tied.has(key))).map(({ other }) => other);
}

/** An alias, or text outside a template's `if`, is read more than once but written once. */
export function distinctSpans(mentions: readonly Mention[]): DocumentSpan[] {
  const byDocument = new Map<ManifestDocument, Map<number, DocumentSpan>>();
  for (const place of mentions.map(spanOfName)) {
    const document = patchTextOf(place.document);
    const places = byDocument.get(document) ?? new Map<number, DocumentSpan>();
    byDocument.set(document, places.set(place.start, { ...place, document }));
  }
  return [...byDocument.values()].flatMap((places) => [...places.values()].sort((a, b) => a.start - b.start));
}
