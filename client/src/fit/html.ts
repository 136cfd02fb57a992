/** Text that is HTML already. Only `markup` makes one, so anything else that goes into a page is escaped. */
class Markup {
  constructor(readonly text: string) {}
}

export type { Markup };
export type Content = Markup | string | number | false | undefined | readonly Content[];

function written(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (typeof content === 'object') return content.map(written).join('');
  if (content === false || content === undefined) return '';
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Attribute values must stand in quotes. */
export function markup(parts: TemplateStringsArray, ...values: readonly Content[]): Markup {
  return new Markup(parts.map((part, i) => part + written(values[i])).join(''));
}
