const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join('|'), 'g');

/** The actions of Go, Jinja, ERB and Terraform templates. One may hold `}}` inside a string or a comment. */
export const ACTION = anyOf(
  /\{\{-?\s*\/\*[^]*?\*\/\s*-?\}\}/,
  /\$?\{\{(?:"(?:[^"\\\n]|\\.)*"|`[^`]*`|'["`]'|[^"`{]|\{(?!\{))*?\}\}/,
  /\{%[^]{0,2000}?%\}/,
  /\{#-?\s[^]{0,10000}?#\}/,
  /<%.*?%>/,
  /%\{~?\s*(?:if|else|endif|for|endfor)\b[^}\n]*\}/,
);

/** Text that says of itself that a program fills it in, as `FILLED BY THE OPERATOR` does. */
const FILLED_BY = /\b(?:FILLED|INJECTED|PATCHED|REPLACED)(?:[ _]IN)?[ _]BY(?:[ _][A-Z]+)+/;

/** What envsubst, Flux, kustomize, Argo CD's vault plugin, release pipelines and sed scripts fill in. */
export const VARIABLE = anyOf(
  /\$\{[^}\n]*\}|\$\([\w.-]+\)/,
  /\$[A-Za-z_]\w+/,
  /__[A-Z][A-Z\d_]*__|@[A-Z][A-Z\d_]+@|%%?[A-Z][A-Z\d_]{2,}%%?/,
  /#\{[\w.:-]+\}#?|<path:[^>\n]+>/,
  FILLED_BY,
);

export function mayBeTemplated(text: string): boolean {
  return /\{[{%#]|\$[{(A-Za-z_]|__[A-Z]|[@%][A-Z{]|#\{|<%|<path:|[DN][ _]BY[ _]/.test(text);
}

/** `passedOn` is for text whose `$NAME` and `$(NAME)` are meant for the container. */
export function hasPlaceholder(text: string, passedOn: boolean): boolean {
  if (!mayBeTemplated(text)) return false;
  if (text.search(ACTION) >= 0) return true;
  if (passedOn) return /^\$\{[^}]*\}$/.test(text);
  // In prose or an expression, a lower-case `$name` or `$(name)` is likelier meant as it stands.
  return (/\s/.test(text) ? text.replace(/\$\(?[a-z]/g, '') : text).search(VARIABLE) >= 0;
}

/** ytt and `#{token}` write values in comments, leaving the YAML incomplete. */
export function hasDirectiveComments(text: string): boolean {
  return /#[@{]/.test(text) && /(^|\s)#@[ a-z]|[:-] +#\{[\w.:-]+\}/.test(text);
}
