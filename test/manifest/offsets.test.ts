import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { ManifestDocument } from '../../server/src/manifest/document';

const STYLES = ['PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE', 'BLOCK_LITERAL', 'BLOCK_FOLDED'];
const filler = fc.array(fc.constantFrom(' ', ' ', '\n', '\n\n', '  ', '"', "'", '\\', '😀', 'é', '\t', '&&', 'x'), {
  maxLength: 5,
});

test.each(
  STYLES.flatMap((style) => [
    [style, '\n'],
    [style, '\r\n'],
  ]),
)('ranges in a %s scalar with %j line ends', (style, lineEnd) => {
  const property = fc.property(fc.array(filler, { minLength: 1, maxLength: 8 }), fc.boolean(), (gaps, escaped) => {
    const words = gaps.map((_, i) => `word${i}`);
    const value = `${words.map((word, i) => word + gaps[i].join('')).join('')}.`;
    const options = {
      defaultStringType: style,
      defaultKeyType: 'PLAIN',
      lineWidth: 24,
      minContentWidth: 0,
      doubleQuotedMinMultiLineLength: 10,
    };
    let text = stringify({ cel: { expression: value }, next: 1 }, options).replaceAll('\n', lineEnd);
    if (escaped && style === 'QUOTE_DOUBLE') text = text.replaceAll('😀', '\\U0001F600').replaceAll('é', '\\xe9');
    // The library now and then folds a quoted string in the middle of an escape.
    fc.pre(parse(text).cel.expression === value);
    const document = new ManifestDocument('a.yaml', text);
    expect(document.root.at('cel', 'expression').value).toBe(value);

    const map = document.offsetMapOf(['cel', 'expression']);
    for (const word of words) {
      const start = value.indexOf(word);
      const span = map.toSource({ start, end: start + word.length });
      // Only a double-quoted word can be broken across lines, with an escape.
      expect(text.slice(span.start, span.end).replace(/\\\r?\n */g, '')).toBe(word);
      expect([map.toText(span.start), map.toText(span.end)]).toEqual([start, start + word.length]);
    }
  });
  fc.assert(property, { seed: 136, numRuns: 300 });
});

test('an escape is underlined whole', () => {
  const document = new ManifestDocument('a.yaml', String.raw`a: "x\"y\U0001F600z"`);
  const sourceOf = (start, end) => document.text.slice(...Object.values(document.spanInString(['a'], { start, end })));
  expect([sourceOf(1, 2), sourceOf(3, 5), sourceOf(5, 6)]).toEqual(['\\"', '\\U0001F600', 'z']);
});
