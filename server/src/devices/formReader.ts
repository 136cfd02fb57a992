import { nearest } from '../base/nearest';
import type { Field } from '../kube/field';
import type { Scalar } from '../kube/schema';
import { formatPath, isMap, type Path } from '../kube/value';
import { changeKeyTo, changeTo, type Fix } from '../manifest/edit/fix';

export interface FormProblem {
  readonly path: Path;
  readonly message: string;
  /** Set if the key is at fault, and not its value. */
  readonly on?: 'key';
  readonly fixes?: readonly Fix[];
}

/** Reads typed values out of a hand-written file, and notes each one that has the wrong form. */
export class FormReader {
  readonly problems: FormProblem[] = [];

  report(field: Field, complaint: string, slip: Pick<FormProblem, 'on' | 'fixes'> = {}): undefined {
    const { path } = field;
    this.problems.push({
      path,
      message: `${path.length > 0 ? formatPath(path) : 'The schema'} ${complaint}.`,
      ...slip,
    });
    return undefined;
  }

  /** Whether the field is a map; a key outside `keys` is reported. */
  object(field: Field, keys: readonly string[]): boolean {
    for (const [key, child] of field.entries()) {
      if (keys.includes(key)) continue;
      const meant = nearest(key, keys);
      this.report(child, `is not a known field. ${advice(meant, keys)}`, {
        on: 'key',
        fixes: changeKeyTo(child, meant),
      });
    }
    if (!isMap(field.value)) this.report(field, 'must be a map');
    return isMap(field.value);
  }

  entries(field: Field): [key: string, field: Field][] {
    if (field.isSet && !isMap(field.value)) this.report(field, 'must be a map');
    return field.entries();
  }

  items(field: Field): Field[] {
    if (field.isSet && !Array.isArray(field.value)) this.report(field, 'must be a list');
    return field.items();
  }

  string(field: Field): string | undefined {
    return field.isUnset ? undefined : (field.string ?? this.report(field, 'must be a string; quote it'));
  }

  boolean(field: Field): boolean | undefined {
    return field.isUnset ? undefined : (field.boolean ?? this.report(field, 'must be true or false'));
  }

  scalar(field: Field): Scalar | undefined {
    return field.string ?? field.number ?? field.boolean ?? this.report(field, 'must be a string, number or boolean');
  }

  /** A list of scalars, each of one of `types`, if any are given. */
  values(field: Field, types: readonly string[]): Scalar[] | undefined {
    if (field.isUnset) return undefined;
    return this.items(field).flatMap((item) => {
      const value = this.scalar(item);
      if (value !== undefined && types.length > 0 && !types.some((type) => suits(value, type)))
        this.report(item, `must be of type ${types.join(' or ')}`);
      return value ?? [];
    });
  }

  choice<T extends string>(field: Field, choices: readonly T[]): T | undefined {
    const choice = choices.find((candidate) => candidate === field.value);
    if (choice !== undefined) return choice;
    if (field.isUnset) return this.report(field, `is required. Use one of: ${choices.join(', ')}`);
    const meant = nearest(field.string ?? '', choices);
    return this.report(field, `is not a known value. ${advice(meant, choices)}`, { fixes: changeTo(field, meant) });
  }
}

function suits(value: Scalar, type: string): boolean {
  if (type === 'any' || type === 'quantity') return true;
  if (type.startsWith('int')) return Number.isInteger(value);
  return typeof value === (type.startsWith('bool') ? 'boolean' : 'string');
}

function advice(meant: string | undefined, choices: readonly string[]): string {
  return meant === undefined ? `Use one of: ${choices.join(', ')}` : `Write "${meant}"`;
}
