import { listed } from '../../base/words';
import type { Field } from '../../kube/field';
import { containsUnknown, isMap, type Path, startsWithPath, type Value } from '../../kube/value';
import type { Edit } from '../../manifest/edit/edit';
import type { Fix } from '../../manifest/edit/fix';
import { TEMPLATED } from '../../manifest/edit/refusal';
import type { ReportOptions, RuleContext } from '../rule';

/** The edits of one fix, with what they lose and what stands in their way. */
export class Rewrite {
  readonly edits: Edit[] = [];
  readonly losses = new Set<string>();
  private obstacle: string | undefined;

  /** Like `Field.select`, but a template on the way blocks the rewrite: it may hide what must change. */
  select(from: Field, ...pattern: Path): Field[] {
    return pattern.reduce<Field[]>(
      (fields, step) => {
        this.needs(...fields);
        return fields.flatMap((field) => field.select(step));
      },
      [from],
    );
  }

  /** The maps that `pattern` leads to. */
  maps(from: Field, ...pattern: Path): Field[] {
    const fields = this.select(from, ...pattern);
    this.needs(...fields);
    return fields.filter((field) => isMap(field.value));
  }

  /** Blocks the rewrite if a template decides one of these, since the right edit depends on them. */
  needs(...fields: Field[]): this {
    return fields.some((field) => field.isUnknown) ? this.block(TEMPLATED) : this;
  }

  set(field: Field, value: Value, after?: string): this {
    if (containsUnknown(value)) return this.block(TEMPLATED);
    return this.needsRoomFor(field).add({ op: 'set', path: field.path, value, after });
  }

  /** Writes out what an old version took for granted. */
  setDefault(field: Field, value: Value, after?: string): this {
    return field.isUnset ? this.set(field, value, after) : this;
  }

  /** Does nothing if `field` is not written, like `rename` and `remove`. */
  move(field: Field, to: Field): this {
    if (!isWritten(field)) return this;
    if (to.isSet) return this.block(`\`${to.key}\` is already set`);
    if (!startsWithPath(to.path, field.path)) this.needsRoomFor(to);
    return this.add({ op: 'move', path: field.path, to: to.path });
  }

  /** Blocks the rewrite if a value stands where `field` needs a map or a list above it, since it would be lost. */
  needsRoomFor({ key, parent }: Field): this {
    if (!parent) return this;
    return parent.isUnset
      ? this.needsRoomFor(parent)
      : this.needsShape(parent, typeof key === 'number' ? 'list' : 'map');
  }

  /** Blocks the rewrite if `field` holds anything but what it should. */
  needsShape(field: Field, shape: 'map' | 'list'): this {
    const fits = shape === 'map' ? isMap(field.value) : Array.isArray(field.value);
    return fits || !field.isSet ? this : this.block(`\`${field.key}\` is not a ${shape}`);
  }

  rename(field: Field, key: string): this {
    return isWritten(field) ? this.add({ op: 'rename', path: field.path, key }) : this;
  }

  remove(field: Field): this {
    return isWritten(field) ? this.add({ op: 'remove', path: field.path }) : this;
  }

  /** Removes the map that `field` has left, if that was all it held. */
  tidyAfter(field: Field): this {
    return field.parent?.entries().length === 1 ? this.remove(field.parent) : this;
  }

  /** Moves every field of a map up into the map that holds it. */
  lift(wrapper: Field): this {
    this.needs(wrapper).needsShape(wrapper, 'map');
    // Each lands right after the wrapper, so the last goes first.
    for (const [key, field] of wrapper.entries().reverse())
      if (wrapper.parent) this.move(field, wrapper.parent.get(key));
    return this.remove(wrapper);
  }

  add(...edits: Edit[]): this {
    this.edits.push(...edits);
    return this;
  }

  /** Makes the fix unsafe. `loss` is a clause that ends its title. */
  lose(loss: string): this {
    this.losses.add(loss);
    return this;
  }

  /** `reason` completes "No fix is offered, because". */
  block(reason: string): this {
    this.obstacle ??= reason;
    return this;
  }

  get blockedBy(): string | undefined {
    return this.obstacle;
  }

  /** The fix, unless something blocks it. */
  fixes(title: string, extras: Partial<Fix> = {}): Fix[] {
    if (this.obstacle !== undefined || (this.edits.length === 0 && !extras.elsewhere?.length)) return [];
    const losses = [...this.losses].join('; ');
    return [
      {
        title: losses ? `${title} (${losses})` : title,
        safety: losses ? 'unsafe' : 'safe',
        edits: this.edits,
        ...extras,
      },
    ];
  }
}

export function isWritten(field: Field): boolean {
  return field.key !== undefined && field.parent?.has(field.key) === true;
}

/**
 * Holds the zero value of its type, which dumps spell out and old versions read as not set. `nodeName: n` does not,
 * although YAML reads it as `false`.
 */
export function isEmpty({ key, value }: Field): boolean {
  if (value === false) return key === 'allNodes' || key === 'adminAccess';
  if (value === 0) return key === 'count' || key === 'deprecatedCount';
  return !value || (Array.isArray(value) && value.length === 0);
}

export interface Offer extends Omit<ReportOptions, 'fixes'> {
  readonly rewrite: Rewrite;
  readonly title: string;
  readonly elsewhere?: Fix['elsewhere'];
  /** Offered after the rewrite. */
  readonly others?: readonly Fix[];
}

/** Reports with the rewrite as the preferred fix, or with the reason why there is none. */
export function reportWith(context: RuleContext, field: Field, message: string, offer: Offer): void {
  const { rewrite, title, elsewhere, others = [], ...options } = offer;
  const why = rewrite.blockedBy === undefined ? '' : ` No fix is offered, because ${rewrite.blockedBy}.`;
  const fixes = rewrite.fixes(title, { elsewhere }).map((fix) => (elsewhere ? fix : throughAliases(context, fix)));
  context.report(field, message + why, { ...options, fixes: [...fixes, ...others] });
}

/** For each run of the rules on a document, the edits of all its fixes, by title. */
const editsByTitle = new WeakMap<RuleContext, Map<string, Edit[]>>();

/** Text that aliases share can change if each of its users has a finding with this fix. */
function throughAliases(context: RuleContext, fix: Fix): Fix {
  const known = editsByTitle.get(context) ?? new Map<string, Edit[]>();
  const edits = known.get(fix.title) ?? [];
  editsByTitle.set(context, known.set(fix.title, edits));
  edits.push(...fix.edits);
  return { ...fix, edits: [...fix.edits, { op: 'everywhere', edits }] };
}

export function listedKeys(fields: readonly Field[]): string {
  return listed([...new Set(fields.map(({ key }) => String(key)))]);
}
