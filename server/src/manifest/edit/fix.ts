import { code } from '../../base/words';
import type { Field } from '../../kube/field';
import type { Value } from '../../kube/value';
import { ManifestDocument } from '../document';
import type { Edit } from './edit';

export interface Fix {
  /** For an unsafe fix, says what changes or is lost. */
  readonly title: string;
  /** `safe` keeps the meaning; `unsafe` needs a click or `--unsafe`; `on-request` is a choice, only ever clicked. */
  readonly safety: 'safe' | 'unsafe' | 'on-request';
  /** To the document that was reported on. */
  readonly edits: readonly Edit[];
  readonly elsewhere?: readonly { readonly document: ManifestDocument; readonly edits: readonly Edit[] }[];
  /** None of them may exist yet. */
  readonly newFiles?: readonly { readonly path: string; readonly text: string }[];
  /** To `.kubefit.yaml`, which is created if need be. */
  readonly configEdits?: readonly Edit[];
}

export function setTo(field: Field, value: string | number | boolean, safety: Fix['safety'] = 'on-request'): Fix {
  const name = typeof field.key === 'string' ? code(field.key) : 'this entry';
  return write(`Set ${name} to ${code(String(value))}`, field, value, safety);
}

export function write(title: string, field: Field, value: Value, safety: Fix['safety'] = 'on-request'): Fix {
  return { title, safety, edits: [{ op: 'set', path: field.path, value }] };
}

export function append(title: string, list: Field, value: Value): Fix {
  return { title, safety: 'on-request', edits: [{ op: 'append', path: list.path, value }] };
}

export function remove(field: Field): Fix {
  const name = typeof field.key === 'string' ? code(field.key) : 'this entry';
  return { title: `Remove ${name}`, safety: 'on-request', edits: [{ op: 'remove', path: field.path }] };
}

export function rename(field: Field, key: string): Fix {
  return { title: `Rename to ${code(key)}`, safety: 'on-request', edits: [{ op: 'rename', path: field.path, key }] };
}

/** The fix for the value that was probably meant, if there is one. A guess is unsafe. */
export function changeTo(field: Field, meant: string | undefined, safety: Fix['safety'] = 'unsafe'): Fix[] {
  return meant === undefined ? [] : [write(`Change to ${meant}`, field, meant, safety)];
}

/** The same for a key, unless the map has it already. */
export function changeKeyTo({ path, parent }: Field, meant: string | undefined): Fix[] {
  if (meant === undefined || parent?.has(meant)) return [];
  return [{ title: `Change to ${meant}`, safety: 'unsafe', edits: [{ op: 'rename', path, key: meant }] }];
}

/** The likely one of `names` as a fix, or else each as a choice. */
export function chooseFrom(field: Field, names: readonly string[], meant: string | undefined): Fix[] {
  return meant ? changeTo(field, meant) : names.flatMap((name) => changeTo(field, name, 'on-request'));
}
