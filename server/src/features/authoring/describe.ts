import type { Field } from '../../kube/field';
import { joinLines } from '../../wording/story';
import type { Scope } from '../../workspace/scope';
import { inline, Markdown, markup, paragraphs } from '../markdown';
import { noteFor } from './notes';
import { IN_USER_NAMESPACE } from './notes/userNamespaces';
import type { Shape } from './shapes/shape';
import { standingOf } from './standing';

export function codeList(values: readonly unknown[]): Markdown {
  return inline(
    joinLines(
      values.map((value) => [{ code: String(value) }]),
      ', ',
    ),
  );
}

function inUserNamespace(field: Field | undefined): boolean {
  return field !== undefined && (field.get('hostUsers').boolean === false || inUserNamespace(field.parent));
}

export function summaryOf({ typeName, required, byDefault }: Shape): string {
  if (byDefault !== undefined) return `${typeName} · default ${byDefault === '' ? 'empty' : byDefault}`;
  return required ? `${typeName} · required` : typeName;
}

/**
 * The documentation of a field of `owner`; empty if there is none. With `ownOnly`, it leaves out what
 * another extension takes from the same API schema.
 */
export function describe(shape: Shape, owner: Field | undefined, scope: Scope, ownOnly: boolean): Markdown {
  const note = noteFor(shape.id);
  const isOurs = !ownOnly || !shape.isUpstream;
  const values = shape.form === 'list' ? (shape.element()?.values ?? []) : shape.values;
  const effect = inUserNamespace(owner) && IN_USER_NAMESPACE[shape.id];
  return paragraphs(
    note && new Markdown(note.text),
    isOurs && values.length > 0 && typeof values[0] !== 'boolean' && markup`Values: ${codeList(values)}`,
    effect && new Markdown(`**With \`hostUsers: false\`,** ${effect}`),
    isOurs && !note && shape.description(),
    note?.pitfall && new Markdown(`**Watch out:** ${note.pitfall}`),
    ...standingOf(shape, note !== undefined, scope.target),
  );
}
