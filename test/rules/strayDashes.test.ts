import { describe, test } from 'vitest';
import { checkFindings, checkFix } from '../support/check';

const pod = (...lines) =>
  `apiVersion: v1\nkind: Pod\nmetadata: {name: p}\nspec:\n  containers:\n${lines.map((line) => `    ${line}\n`).join('')}`;

describe('a stray dash', () => {
  test('is one finding, and its fix keeps comments', () => {
    const source = pod('- name: a', '# why', '- image: b # pinned', '  args: [x]');
    checkFindings(source, [['missing-field', 'image', 'Remove the dash in front of `image`.']]);
    checkFix(source, pod('- name: a', '# why', '  image: b # pinned', '  args: [x]'));
  });

  test('between flow maps is joined too', () => {
    checkFix(pod('- {name: a}', '- {image: b}'), pod('- {name: a, image: b}'));
  });

  test('is found when the first half is sound alone', () => {
    const source = pod('- name: a', '  image: b', '  env:', '    - name: A', '    - value: x', '    - name: B');
    checkFindings(source, [['missing-field', 'value', 'Remove the dash in front of `value`.']]);
  });

  test('may be one of several', () => {
    const source = pod('- name: a', '- image: b', '- args: [x]');
    checkFindings(source, [['missing-field', 'image', 'in front of `image` and `args`.']]);
    checkFix(source, pod('- name: a', '  image: b', '  args: [x]'));
  });

  test('goes to the entry that needs it', () => {
    checkFindings(pod('- name: a', '  image: b', '- name: c', '- image: d', '- name: e', '- image: f'), [
      ['missing-field', 'image', 'Remove the dash'],
      ['missing-field', 'image', 'Remove the dash'],
    ]);
  });

  test('does not hide another mistake', () => {
    checkFindings(pod('- name: A_b', '- image: b'), [
      ['invalid-name', 'A_b'],
      ['missing-field', 'image', 'Remove the dash'],
    ]);
  });

  test('is not blamed if the halves make no whole', () => {
    checkFindings(pod('- name: a', '- args: [x]'), [
      ['missing-field', 'name', 'needs `image`'],
      ['missing-field', 'args', 'needs `name`'],
      ['missing-field', 'args', 'needs `image`'],
    ]);
  });

  test('in the requests of a claim', () => {
    const source = `
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaim
      metadata: {name: c}
      spec:
        devices:
          requests:
            - name: gpu
            - exactly: {deviceClassName: gpu}
    `;
    checkFindings(source, [['missing-field', 'exactly', 'Remove the dash']]);
  });
});
