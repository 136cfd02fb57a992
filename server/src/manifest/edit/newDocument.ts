import { isMap, type Path, type Value } from '../../kube/value';
import type { Style } from './style';
import { type Content, Excerpt, writeBlock, writeFlow } from './write';

const STYLE: Style = {
  lineBreak: '\n',
  step: '  ',
  listStep: '  ',
  dash: '- ',
  quote: '"',
  padding: ' ',
  json: false,
  quotesStrings: false,
};

/** A value as a YAML document of its own, in block style but where `isOneLine`. */
export function newDocument(value: Value, isOneLine: (path: Path) => boolean = () => false): string {
  const laidOut = (part: Value, path: Path): Content => {
    if (isOneLine(path)) {
      const text = writeFlow(part, STYLE, false);
      return new Excerpt([], undefined, ` ${text}`, () => ({ text, comments: [] }));
    }
    if (Array.isArray(part)) return part.map((item, i) => laidOut(item, [...path, i]));
    return isMap(part)
      ? new Map(Object.entries(part).map(([key, child]) => [key, laidOut(child, [...path, key])]))
      : part;
  };
  return `${writeBlock(laidOut(value, []), STYLE)}\n`;
}
