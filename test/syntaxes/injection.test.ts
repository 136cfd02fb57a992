import { beforeAll, describe, expect, it } from 'vitest';
import { hostGrammars, tokenizerFor } from './tokenizer';

const inClass = (selector) => `spec:\n  selectors:\n  - ${selector}\n  - other: last\n  config: after\n`;

/** One expression in each style, with its string literal as that style spells it. */
const STYLES = {
  plain: ['cel:\n      expression: device.driver == "a" && size(x) > 1 # note', '"a"'],
  'plain, on later lines': [
    'cel: # note\n\n      expression:\n        device.driver == "a"\n        && size(x) > 1',
    '"a"',
  ],
  'single-quoted': [`cel:\n      expression: 'device.driver == "a" && size(x) > 1' # note`, '"a"'],
  'single-quoted, with doubled quotes': [
    `cel:\n      expression: 'device.driver == ''a''\n        && size(x) > 1'`,
    "''a''",
  ],
  'double-quoted': [`cel:\n      expression: "device.driver == 'a' && size(x) > 1"`, "'a'"],
  'double-quoted, with escapes': ['cel:\n      expression: "device.driver == \\"a\\"\\n && size(x) > 1"', '\\"a\\"'],
  literal: [
    'cel:\n      expression: |- # note\n        device.driver == "a"\n\n        && size(x) > 1\n  # note',
    '"a"',
  ],
  folded: ['cel:\n      expression: >2\n        device.driver == "a" &&\n          size(x) > 1', '"a"'],
  anchored: ['cel:\n      expression: &shared |\n        device.driver == "a" && size(x) > 1', '"a"'],
  'in a flow mapping': [`cel: { expression: 'device.driver == "a" && size(x) > 1' }`, '"a"'],
  'plain, in a flow mapping': ['{ cel: { expression: device.driver == "a" && size(x) > 1 } }', '"a"'],
  JSON: ['{"cel": {"expression": "device.driver == \\"a\\" && size(x) > 1"}}', '\\"a\\"'],
};

describe.each(hostGrammars())('CEL injected into the YAML grammar of %s', (_, hosts) => {
  let tokenize;
  let withoutInjection;
  beforeAll(async () => {
    tokenize = await tokenizerFor(hosts, { inject: true });
    withoutInjection = await tokenizerFor(hosts, { inject: false });
  });

  const celTokens = (text) =>
    tokenize(text)
      .filter(({ scopes }) => /^(?!meta).*\.cel$/.test(scopes.at(-1)))
      .map(({ text, scopes }) => `${text} ${scopes.at(-1).replace(/\.cel$/, '')}`);
  const scopesOf = (tokens, word) => tokens.find(({ text }) => text === word).scopes;

  function expectRestUntouched(text) {
    const good = withoutInjection(inClass('a: b'));
    for (const word of ['other', 'last', 'config', 'after'])
      expect(scopesOf(tokenize(text), word)).toEqual(scopesOf(good, word));
  }

  it.each(Object.entries(STYLES))('colours a scalar that is %s', (_, [selector, literal]) => {
    expect(celTokens(inClass(selector))).toEqual([
      'device variable.language',
      'driver variable.other.property',
      '== keyword.operator',
      `${literal} string.quoted`,
      '&& keyword.operator',
      'size entity.name.function',
      'x variable.other',
      '> keyword.operator',
      '1 constant.numeric',
    ]);
    expectRestUntouched(inClass(selector));
  });

  it('tells comments from strings that hold slashes', () => {
    expect(celTokens(inClass('cel:\n      expression: |\n        "a//b # c" in x // why'))).toEqual([
      '"a//b # c" string.quoted',
      'in keyword.operator.word',
      'x variable.other',
      '// why comment.line.double-slash',
    ]);
  });

  it.each(['device.attributes["', "'device.", '"size(', ''])('keeps the half-typed %j to itself', (typed) => {
    expectRestUntouched(inClass(`cel:\n      expression: ${typed}`));
  });

  it.each([
    'rule:\n  expression: rate(x[5m]) > 1\n',
    'cancel:\n  expression: a && b\n',
    'cel:\n  variables:\n  - name: a\n    value: b\n',
    'cel:\nexpression: a && b\n',
    'script: |\n  cel:\n    expression: a && b\n',
  ])('leaves %j as it is', (text) => {
    const words = (tokens) => tokens.filter((token) => token.text.trim() !== '');
    expect(words(tokenize(text))).toEqual(words(withoutInjection(text)));
  });
});
