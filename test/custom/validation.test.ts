// What the server accepts is compared in conformance/custom. These are about where and how it is said.
import { describe, expect, test } from 'vitest';
import { checkFindings, checkFix } from '../support/check';
import { ROOT } from '../support/project';
import { crd, named, pool, SPEC, withProperties } from './support';

const withRules = (...rules) => crd({ ...SPEC, 'x-kubernetes-validations': rules });

describe('a rule', () => {
  test('is reported at its field, with its message and a link to it', () => {
    const [{ related }] = checkFindings(named(pool('model: a\nmin: 9')), [
      ['failed-crd-rule', '9', '`min` breaks a rule of its CRD: must be at most 4.'],
    ]);
    expect(related.map(({ path, start, end }) => [path, crd().slice(start, end)])).toEqual([
      [`${ROOT}/vendor/pools.yaml`, 'self.min <= self.max'],
    ]);
  });

  test.each([
    [{ rule: 'self.min > 1', message: 'too few' }, 'too few.'],
    [{ rule: 'self.min > 1' }, '`self.min > 1`'],
    [{ rule: 'self.min > 1', messageExpression: 'self.mode', message: 'too few' }, 'too few.'],
    [{ rule: "self.mode == 'Fast'", message: 'be quick' }, /there is no "mode".*be quick/],
    [{ rule: 'oldSelf.hasValue()', optionalOldSelf: true }, 'oldSelf.hasValue()'],
  ])('%j says %s', (rule, message) =>
    checkFindings(named(pool('model: a'), withRules(rule)), [['failed-crd-rule', 'spec', message]]),
  );

  test('that needs an old object is skipped', () =>
    checkFindings(named(pool('model: a'), withRules({ rule: 'self != oldSelf && false' })), []));

  test('does not repeat a mistake in what it reads', () => {
    checkFindings(named(pool('model: a\nmin: 9\nmxa: 10')), [['unknown-field', 'mxa']]);
    checkFindings(named(pool('min: 1'), withRules({ rule: 'size(self.model) > 0' })), [['missing-field', 'spec']]);
  });
});

describe('nothing is called missing', () => {
  const kustomization = (text) => `apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n${text}`;

  test('in a template', () => {
    checkFindings(named(pool('min: 9\n{{- toYaml .Values.pool | nindent 2 }}')), []);
    checkFindings(named(pool('model: {{ .Values.model }}\nmin: 9\nmax: {{ .Values.max }}')), []);
    checkFindings(named(pool('mode: Slow\n{{- toYaml .Values.pool | nindent 2 }}')), [['invalid-enum', 'Slow']]);
  });

  test('in a patch', () => {
    const files = (patch) => ({
      ...named(pool(patch)),
      'kustomization.yaml': kustomization('patches: [{path: main.yaml}]\n'),
    });
    checkFindings(files('min: 9'), []);
    checkFindings(files('mdoe: Fast'), [['unknown-field', 'mdoe']]);
  });

  test('in a base that a patch completes', () => {
    const overlay = kustomization('resources: [main.yaml]\npatches: [{path: patch.yaml}]\n');
    checkFindings(
      { ...named(pool('min: 9')), 'patch.yaml': pool('model: a\nmax: 9'), 'kustomization.yaml': overlay },
      [],
    );
  });
});

test('a version is deprecated or not served as the CRD says', () => {
  const versions = crd(SPEC, [{}, { name: 'v1beta1', deprecated: true }, { name: 'v1alpha1', served: false }]);
  const [finding] = checkFindings(named(pool('model: a', 'v1beta1'), versions), [
    ['deprecated-api-version', 'example.com/v1beta1', 'Use `example.com/v1`.'],
  ]);
  expect(finding).toMatchObject({ deprecated: true, severity: 'information' });
  checkFindings(named(pool('model: a', 'v1alpha1'), versions), [
    ['unknown-kind', 'example.com/v1alpha1', 'does not serve'],
  ]);
});

test('a quantity is told by its pattern', () => {
  const amount = { 'x-kubernetes-int-or-string': true, pattern: '^[0-9.]+([KMGTPE]i|m)?$' };
  const definition = crd(withProperties({ cpu: amount, memory: amount }));
  checkFix(named(pool('model: a\ncpu: 0.5'), definition), pool('model: a\ncpu: "0.5"'));
  checkFix(named(pool('model: a\nmemory: 8GiB'), definition), pool('model: a\nmemory: 8Gi'));
});

test('against a whole number, a limit or a step loses its fraction, as in the server', () => {
  const share = (limits) => crd(withProperties({ share: { type: 'number', ...limits } }));
  checkFindings(named(pool('model: a\nshare: 0'), share({ minimum: 0.25 })), []);
  checkFindings(named(pool('model: a\nshare: 1.5'), share({ multipleOf: 0.25 })), []);
  checkFindings(named(pool('model: a\nshare: 1'), share({ multipleOf: 0.25 })), [
    ['invalid-value', '1', 'whole number'],
  ]);
});

describe("a CRD's own rule", () => {
  test('is underlined and fixed inside the expression', () => {
    checkFindings(withRules({ rule: 'self.min <= self.mxa' }), [['invalid-crd-rule', 'mxa', 'Did you mean `max`?']]);
    checkFix(withRules({ rule: 'self.min <= self.mxa' }), withRules({ rule: 'self.min <= self.max' }));
    checkFindings(withRules({ rule: 'true', messageExpression: 'self.min' }), [
      ['invalid-crd-rule', 'self.min', 'must be a string'],
    ]);
  });

  test('is too costly in its costliest part', () => {
    const names = { type: 'array', items: { type: 'string' } };
    const rule = "self.min > 0 && self.names.all(name, name.contains('a'))";
    checkFindings(crd({ ...withProperties({ names }), 'x-kubernetes-validations': [{ rule }] }), [
      ['invalid-crd-rule', "self.names.all(name, name.contains('a'))", '`maxItems`'],
    ]);
  });
});
