import { resolvePath } from '../../base/paths';
import type { Value } from '../../kube/value';
import type { Fix } from '../../manifest/edit/fix';
import { styleOf } from '../../manifest/edit/style';
import { writeBlock } from '../../manifest/edit/write';
import type { Scope } from '../scope';
import type { Kustomization } from './kustomization';

interface NewFile {
  readonly owner: Kustomization;
  readonly list: 'resources' | 'configurations';
  /** Without its extension. A number is added if it is taken. */
  readonly name: string;
  readonly value: Value;
}

/** The fix, with a new file beside a kustomization, which lists it. */
export function withNewFile(fix: Fix, { owner, list, name, value }: NewFile, scope: Scope): Fix {
  const { document, folder } = owner;
  let file = `${name}.yaml`;
  for (let n = 2; scope.fileAt(resolvePath(folder, file)); n++) file = `${name}-${n}.yaml`;
  const style = { ...styleOf(document.text, document.tree), json: false, quotesStrings: false };
  const text = `${writeBlock(value, style)}\n`.replaceAll('\n', style.lineBreak);
  return {
    ...fix,
    elsewhere: [...(fix.elsewhere ?? []), { document, edits: [{ op: 'append', path: [list], value: file }] }],
    newFiles: [...(fix.newFiles ?? []), { path: resolvePath(folder, file), text }],
  };
}
