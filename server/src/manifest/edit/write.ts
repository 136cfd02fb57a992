import { UNKNOWN, isMap, type Path, type Value } from '../../kube/value';
import type { ScalarStyle } from '../syntax/tree';
import { indented } from './layout';
import { Refusal, TEMPLATED, UNUSUAL } from './refusal';
import { writeKey, writeLiteral, writeString } from './strings';
import type { Style } from './style';

/** Source text on its way to another place, as if its key stood in the first column. */
export class Excerpt {
  constructor(
    /** The comments above it. */
    readonly above: readonly string[],
    readonly key: { readonly name: string; readonly source: string } | undefined,
    /** What follows the colon in block style, comments included. */
    readonly block: string,
    /** The same for flow style, where the comment that ends its line must follow the comma. */
    readonly flow: () => { readonly text: string; readonly comments: readonly string[] },
  ) {}
}

/** What is to be written: a value, moved text, or either of them under new fields. */
export type Content = Value | Excerpt | Map<string, Content> | Content[];

/** A field, or with no key an item. */
export type NewMember = readonly [key: string | undefined, content: Content];

export function nested(path: Path, content: Content): Content {
  return path.reduceRight<Content>((inner, step) => {
    if (typeof step === 'string') return new Map([[step, inner]]);
    if (step > 0) throw new Refusal(UNUSUAL);
    return [inner];
  }, content);
}

function membersOf(content: Content): NewMember[] | undefined {
  if (content instanceof Excerpt) return undefined;
  if (content instanceof Map) return [...content];
  if (Array.isArray(content)) return content.map((item) => [undefined, item]);
  return isMap(content) ? Object.entries(content) : undefined;
}

/** Anything that has no members. */
export function writeScalar(content: Content, style: Style, inFlow: boolean, like?: ScalarStyle): string {
  if (content === UNKNOWN) throw new Refusal(TEMPLATED);
  if (typeof content === 'string') return writeString(content, style, inFlow, like);
  if (typeof content !== 'object' || content === null) return String(content);
  return Array.isArray(content) ? '[]' : '{}';
}

function keyText(key: string, content: Content, style: Style, inFlow: boolean): string {
  return content instanceof Excerpt && content.key?.name === key ? content.key.source : writeKey(key, style, inFlow);
}

export function writeBlock(content: Content, style: Style): string {
  const members = membersOf(content);
  if (!members?.length) return writeScalar(content, style, false);
  return members.map((member) => writeBlockMember(member, style)).join('\n');
}

/** What follows a key's colon or an item's dash. */
export function writeBlockValue(content: Content, style: Style, owner: 'key' | 'dash'): string {
  if (content instanceof Excerpt) return content.block;
  const literal = typeof content === 'string' ? writeLiteral(content, style) : undefined;
  if (literal !== undefined) return ` ${literal}`;
  const text = writeBlock(content, style);
  if (owner === 'dash') return style.dash.slice(1) + indented(text, ' '.repeat(style.dash.length));
  if (!membersOf(content)?.length) return ` ${text}`;
  return indented(`\n${text}`, Array.isArray(content) ? style.listStep : style.step);
}

export function writeBlockMember([key, content]: NewMember, style: Style): string {
  if (key === undefined) return `-${writeBlockValue(content, style, 'dash')}`;
  const field = `${keyText(key, content, style, false)}:${writeBlockValue(content, style, 'key')}`;
  return [...(content instanceof Excerpt ? content.above : []), field].join('\n');
}

/** `spread` gives each member a line of its own. */
export function writeFlow(content: Content, style: Style, spread: boolean): string {
  const members = membersOf(content);
  if (!members?.length) return writeScalar(content, style, true);
  const [open, close, padding] = Array.isArray(content) ? ['[', ']', ''] : ['{', '}', style.padding];
  const written = members.map((member) => writeFlowMember(member, style, spread));
  if (!spread && !written.some(({ commented }) => commented))
    return open + padding + written.map(({ text }) => text).join(', ') + padding + close;
  const lines = written.map(({ text, comment }, i) => `\n${text}${i < written.length - 1 ? ',' : ''}${comment}`);
  return `${open}${indented(lines.join(''), style.step)}\n${close}`;
}

export interface FlowMember {
  readonly text: string;
  /** To follow the comma; empty, or a space and a comment. */
  readonly comment: string;
  /** It needs lines of its own. */
  readonly commented: boolean;
}

export function writeFlowMember([key, content]: NewMember, style: Style, spread: boolean): FlowMember {
  const head = key === undefined ? '' : `${keyText(key, content, style, true)}: `;
  if (!(content instanceof Excerpt))
    return { text: head + writeFlow(content, style, spread), comment: '', commented: false };
  const { text, comments } = content.flow();
  const above = [...content.above, ...comments.slice(0, -1)];
  const comment = comments.length > 0 ? ` ${comments.at(-1)}` : '';
  return { text: [...above, head + text].join('\n'), comment, commented: above.length + comments.length > 0 };
}
