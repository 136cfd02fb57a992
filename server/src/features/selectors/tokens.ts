import { dotBefore } from '../../cel/syntax/draft';
import { MACRO_FORMS, NAMESPACES } from '../../cel/syntax/macros';
import { KEYWORDS, type Token as CelToken, tokenize } from '../../cel/syntax/tokens';
import { selectorListsOf } from '../../devices/selector/written';
import { contentsOf } from '../../manifest/objects';
import type { FileContext, Token } from '../provider';

/** From the tokens alone, so that colours hold still while an expression is half typed. */
function typeAt(tokens: readonly CelToken[], i: number): Token['type'] | undefined {
  const [{ kind, text }, next] = [tokens[i] as CelToken, tokens[i + 1]];
  if (kind === 'open-string') return 'string';
  if (kind === 'stray') return undefined;
  if (kind === 'symbol') return /[.,()[\]{}]/.test(text) ? undefined : 'operator';
  if (kind !== 'name') return kind;
  if (KEYWORDS.has(text)) return 'keyword';
  const isMember = dotBefore(tokens.slice(Math.max(0, i - 2), i)) !== undefined;
  if (next?.text !== '(') return isMember ? 'property' : isNamespace(tokens, i) ? 'namespace' : 'variable';
  const dotted = isMember && isNamespace(tokens, i - 2) ? `${tokens[i - 2]?.text}.${text}` : undefined;
  return MACRO_FORMS.has(dotted ?? text) ? 'macro' : isMember && !dotted ? 'method' : 'function';
}

function isNamespace(tokens: readonly CelToken[], i: number): boolean {
  const [name = '', dot, member = ''] = [i, i + 1, i + 2].map((at) => tokens[at]?.text);
  return dot === '.' && (MACRO_FORMS.has(`${name}.${member}`) || NAMESPACES.get(name)?.test(member) === true);
}

export function selectorTokens({ file, scope }: FileContext): Token[] {
  return file.documents.flatMap(contentsOf).flatMap((object) => {
    const { document } = object;
    // An alias leads to text that another selector may have coloured already.
    const byStart = new Map<number, Token>();
    for (const field of selectorListsOf(object, scope.target).flatMap(({ expressions }) => expressions)) {
      const map = field.string === undefined ? undefined : document.offsetMapOf(field.path);
      const tokens = map ? tokenize(field.string ?? '') : [];
      for (const [i, token] of tokens.entries()) {
        const [type, span] = [typeAt(tokens, i), map?.toSource(token)];
        if (type && span) byStart.set(span.start, { document, ...span, type });
      }
    }
    return [...byStart.values()];
  });
}
