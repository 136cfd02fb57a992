import { expect, test } from 'vitest';
import { ALL_RULES } from '../../server/src/service/catalogue';
import { fixedTexts } from '../support/check';
import { runExample } from './rules';

test('rule names are readable and distinct', () => {
  const names = ALL_RULES.map(({ name }) => name);
  expect(names.filter((name, i) => !/^[a-z][a-z\d]*(-[a-z\d]+)+$/.test(name) || names.indexOf(name) !== i)).toEqual([]);
});

/** The example of every other rule has an automatic fix. They are listed so that a fix cannot disappear unnoticed. */
const WITHOUT_FIX = `
  allocation-error deprecated-kind duplicate-entry duplicate-in-pool duplicate-key duplicate-port failed-crd-rule
  invalid-derived-attribute
  invalid-config
  invalid-driver-schema later-field limit-exceeded missing-field over-limit overlapping-paths removed-dra-field render-failed
  selector-limit too-many-devices unmapped-id unreadable-file volume-without-idmap yaml-syntax
`.split(/\s+/);
const FIXED_ON_REQUEST = `
  admin-access-label api-not-served conflicting-fields differs-from-template does-not-fit does-not-fit-together
  feature-gate-off needs-driver-gate part-of-node
  incomplete-pool invalid-name invalid-resources missing-name-reference mixed-schedulers needs-cluster-switch render-needs-value rollout-stalls root-not-allowed
  selector-mismatch selector-needs-gate unreachable-min-count user-namespace-conflict
`.split(/\s+/);

test.each(ALL_RULES.map((rule) => [rule.name, rule]))(
  'the example of %s shows that rule alone, and its fixes cure it',
  (name, rule) => {
    const findings = runExample(rule).flatMap((file) => file.findings);
    expect(
      [...new Set(findings.map((finding) => finding.rule))],
      findings.map(({ message }) => message).join('\n'),
    ).toEqual([name]);
    const hasFix = findings.some((finding) => finding.fixes().length > 0);
    const isAutomatic = findings.some((finding) => finding.automaticFix());
    expect(hasFix, 'it has a fix').toBe(!WITHOUT_FIX.includes(name));
    expect(isAutomatic, 'it has an automatic fix').toBe(hasFix && !FIXED_ON_REQUEST.includes(name));
    if (!isAutomatic) return;
    const fixed = fixedTexts({ 'main.yaml': rule.manual.example, ...rule.manual.files }, { unsafe: true });
    expect(fixedTexts(fixed, { unsafe: true })).toEqual(fixed);
    const left = runExample({ manual: { files: fixed } }).flatMap((file) => file.findings);
    expect(left.map((finding) => finding.rule)).not.toContain(name);
  },
);
