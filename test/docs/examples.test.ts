import { expect, test } from 'vitest';
import { ALL_RULES } from '../../server/src/service/catalogue';
import { fixedTexts } from '../support/check';
import { runExample } from './rules';

test('rule names are readable and distinct', () => {
  const names = ALL_RULES.map(({ name }) => name);
  expect(names.filter((name, i) => !/^[a-z][a-z\d]*(-[a-z\d]+)+$/.test(name) || names.indexOf(name) !== i)).toEqual([]);
});

test.each(ALL_RULES.map((rule) => [rule.name, rule]))(
  'the example of %s shows that rule alone, and its fixes settle',
  (name, rule) => {
    const findings = runExample(rule).flatMap((file) => file.findings);
    expect(
      [...new Set(findings.map((finding) => finding.rule))],
      findings.map(({ message }) => message).join('\n'),
    ).toEqual([name]);
    if (!findings.some((finding) => finding.automaticFix())) return;
    const fixed = fixedTexts({ 'main.yaml': rule.manual.example, ...rule.manual.files }, { unsafe: true });
    expect(fixedTexts(fixed, { unsafe: true })).toEqual(fixed);
  },
);
