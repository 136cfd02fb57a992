import { attempt } from '../../cel/failure';
import { compilePattern } from '../../cel/library/regex';
import { groupOf } from '../../kube/apiSchemas';
import type { Field } from '../../kube/field';
import type { KubeObject } from '../../manifest/objects';
import type { Written } from './kustomization';

const PARTS = ['group', 'version', 'kind', 'name', 'namespace'] as const;
type Part = (typeof PARTS)[number];

/** Which objects something is for. A part that is not given matches any. `field` is the map that says so. */
export interface Selection extends Written, Readonly<Partial<Record<Part, string>>> {
  /** The parts are regular expressions, as in the `target` of a patch. */
  readonly isPattern: boolean;
  /** A template decides one of the parts. */
  readonly isVague: boolean;
  /** Where the name is written. */
  readonly nameField: Field;
}

export type Match = 'yes' | 'maybe' | 'no';

/** From a map with `kind`, `name` and so on, as in a `target`; or else from the head of an object. */
export function readSelection(written: Written, form: 'pattern' | 'exact' | 'object'): Selection {
  const { field } = written;
  const fieldOf = (part: Part): Field =>
    (form === 'object' && part.startsWith('name') ? field.get('metadata') : field).get(part);
  const parts: Partial<Record<Part, string>> = {};
  for (const part of PARTS) parts[part] = fieldOf(part).string || undefined;
  const apiVersion = form === 'pattern' ? undefined : field.get('apiVersion').string;
  return {
    document: written.document,
    field,
    ...parts,
    ...(apiVersion && { group: groupOf(apiVersion), version: apiVersion.replace(/.*\//, '') }),
    isPattern: form === 'pattern',
    isVague: PARTS.some((part) => fieldOf(part).isUnknown),
    nameField: fieldOf('name'),
  };
}

/** A dot is taken as itself: names that differ only there are not met with. */
export function literal({ isPattern }: Selection, part: string | undefined): string | undefined {
  return part !== undefined && (!isPattern || /^[\w.:/-]*$/.test(part)) ? part : undefined;
}

export function matchesPart(selection: Selection, part: Part, value: string): boolean {
  const wanted = selection[part];
  if (wanted === undefined || literal(selection, wanted) !== undefined) return (wanted ?? value) === value;
  // Kustomize refuses a pattern that does not compile.
  return attempt(() => compilePattern(wanted).matcher(value).matches()) === true;
}

export function matchesVersion(selection: Selection, apiVersion: string): boolean {
  return (
    matchesPart(selection, 'group', groupOf(apiVersion)) &&
    matchesPart(selection, 'version', apiVersion.replace(/.*\//, ''))
  );
}

/** What a build may have made of an object by the time that it is selected. */
export interface Guises {
  readonly names: readonly string[];
  readonly namespaces: ReadonlySet<string>;
  mayAddLabel(key: string): boolean;
}

const REQUIREMENT = /^\s*(!)?\s*([\w./-]+)\s*(?:(!=|==?)\s*([\w.-]*)|\s(in|notin)\s*\(([^)]*)\))?\s*$/;

function meetsSelector(selector: Field, labels: Field, guises: Guises): Match[] {
  if (selector.isUnknown) return ['maybe'];
  return (selector.string?.split(/,(?![^(]*\))/) ?? []).filter(Boolean).map((requirement): Match => {
    const [, not, key, operator, value, setOperator, values] = REQUIREMENT.exec(requirement) ?? [];
    if (key === undefined || labels.get(key).isUnknown || guises.mayAddLabel(key)) return 'maybe';
    const own = labels.get(key);
    const allowed = (value ?? values)?.split(',').map((each) => each.trim());
    const isMet = own.isSet && (allowed?.includes(String(own.value)) ?? true);
    return isMet === !(not || operator === '!=' || setOperator === 'notin') ? 'yes' : 'no';
  });
}

/** In any version of its kind, so that a selection which a migration left behind is found too. */
export function match(selection: Selection, object: KubeObject, guises: Guises): Match {
  const hasLeftGroup = [selection.group, object.group].includes('extensions');
  const metadata = object.root.get('metadata');
  const isVague = selection.isVague || (metadata.get('name').isUnknown && selection.name !== undefined);
  const namespaces = [object.namespace ?? 'default', ...guises.namespaces];
  if (
    !matchesPart(selection, 'kind', object.kind) ||
    !(hasLeftGroup || matchesPart(selection, 'group', object.group)) ||
    !(metadata.get('name').isUnknown || guises.names.some((name) => matchesPart(selection, 'name', name))) ||
    !(metadata.get('namespace').isUnknown || namespaces.some((each) => matchesPart(selection, 'namespace', each)))
  )
    return 'no';
  const bySelectors = [
    ...meetsSelector(selection.field.get('labelSelector'), metadata.get('labels'), guises),
    ...meetsSelector(selection.field.get('annotationSelector'), metadata.get('annotations'), guises),
  ];
  return bySelectors.includes('no') ? 'no' : isVague || bySelectors.includes('maybe') ? 'maybe' : 'yes';
}
