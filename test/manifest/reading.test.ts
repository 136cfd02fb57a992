import { describe, expect, test } from 'vitest';
import { ManifestFile } from '../../server/src/manifest/file';
import { parseQuickly } from '../../server/src/manifest/syntax/quickParser';
import { parseTolerantly } from '../../server/src/manifest/syntax/tolerantParser';
import { compare } from '../conformance/reading/compare';
import { generatedText, slippedText } from '../conformance/reading/texts';
import { readRecording } from '../conformance/recording';
import { checkFindings, checkFixAll, findingsOf } from '../support/check';

const MAP = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n';
const objectsOf = (text) =>
  new ManifestFile('a.yaml', text).objects.map(({ apiVersion, kind, name }) => `${apiVersion} ${kind} ${name}`);

test('every recorded text is read as kubectl reads it', () => {
  const recording = readRecording('reading');
  expect(recording.length).toBeGreaterThan(500);
  for (const { text, ...answer } of recording)
    expect(compare(text, answer), text).toMatch(/same value|refused by both/);
});

test('the quick parser and the library give the same tree', () => {
  // The library neither ends a last line as kubectl does, nor tells a block scalar's indentation.
  const shape = (node) =>
    JSON.stringify(node, (key, value) => (key === 'indent' || key === 'target' ? undefined : value));
  const outline = (node) =>
    JSON.stringify(node, (key, value) =>
      ['kind', 'text', 'entries', 'items', 'key', 'value', ''].includes(key) || /^\d+$/.test(key) ? value : undefined,
    );
  let [compared, sameRanges] = [0, 0];
  for (let index = 0; index < 600; index++) {
    for (const { text } of new ManifestFile('a', generatedText(7, index).replace(/\n?$/, '\n')).documents) {
      const [quick, tolerant] = [parseQuickly(text), parseTolerantly(text)];
      if (!quick || tolerant.problem) continue;
      expect(outline(quick), text).toBe(outline(tolerant.root));
      compared++;
      const starts = (node) =>
        [...shape(node).matchAll(/"start":(\d+),"end":(\d+),"style":"\w+","text":"[^"]/g)]
          .map(([, start]) => start)
          .join();
      if (starts(quick) === starts(tolerant.root)) sameRanges++;
    }
  }
  expect(compared).toBeGreaterThan(600);
  expect(sameRanges).toBe(compared);
});

test('no slip makes reading throw, or puts a problem outside the text', () => {
  for (let index = 0; index < 1000; index++) {
    for (const { text, problems } of new ManifestFile('a', slippedText(7, index)).documents) {
      for (const { start, end } of problems) expect(start >= 0 && start <= end && end <= text.length, text).toBe(true);
    }
  }
});

describe('lists', () => {
  test('a List and a typed list give their items', () => {
    expect(
      objectsOf('apiVersion: v1\nkind: List\nitems:\n- {apiVersion: v1, kind: Pod, metadata: {name: a}}\n'),
    ).toEqual(['v1 Pod a']);
    expect(objectsOf('apiVersion: apps/v1\nkind: DeploymentList\nitems:\n- metadata: {name: a}\n')).toEqual([
      'apps/v1 Deployment a',
    ]);
  });

  const items = Array.from({ length: 1500 }, (_, i) => ({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `map-${i}` },
    data: { key: i === 900 ? 1 : '}{' },
  }));
  const asYaml = (indent) =>
    items
      .map(
        (item) =>
          `${indent}- ${Object.entries(item)
            .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
            .join(`\n${indent}  `)}\n`,
      )
      .join('');
  test.each([
    ['flush YAML', `apiVersion: v1\nitems:\n${asYaml('')}kind: List\n`],
    ['indented YAML', `apiVersion: v1\nkind: List\nitems:\n${asYaml('  ')}`],
    ['JSON', JSON.stringify({ apiVersion: 'v1', items, kind: 'List' }, null, 4)],
  ])('a large list in %s is read item by item', (_, text) => {
    expect(new ManifestFile('a', text).documents).toHaveLength(1500);
    expect(objectsOf(text).at(-1)).toBe('v1 ConfigMap map-1499');
    checkFindings(text, [['wrong-type', '1']]);
  });
});

test('an edit keeps the documents that it does not touch', () => {
  const before = new ManifestFile('a', `${MAP}---\n${MAP}---\n${MAP}`);
  const after = new ManifestFile('a', `# note\n${before.text}`, before);
  expect(after.documents.map((document) => before.documents.includes(document))).toEqual([false, true, true]);
  expect(after.documents.map((document) => after.text.startsWith(document.text, after.startOf(document)))).toEqual([
    true,
    true,
    true,
  ]);
});

describe('bad input', () => {
  const wrong = `${MAP}data:\n  port: 80\n`;
  test.each([
    ['a byte order mark', `\ufeff${wrong}`],
    ['CRLF', wrong.replaceAll('\n', '\r\n')],
    ['CR', wrong.replaceAll('\n', '\r')],
    ['empty documents', `---\n---\n# nothing\n---\n${wrong}---\n`],
    ['no last line end', wrong.trimEnd()],
  ])('%s changes nothing', (_, text) => checkFindings(text, [['wrong-type', '80']]));

  test.each([
    [`${MAP}data:\n\tkey: a\n`, '\t', 'tab'],
    [`${MAP}data:\n  key: a: b\n`, 'a:', 'needs quotes'],
    [`${MAP}data:\n  key: "a\n  b: c\n`, /^"a$/, 'never closed'],
    [`${MAP}data:\n  key: "a\n  b: "c"\n`, /^"a$/, 'never closed'],
    [`${MAP}data:\n  key: "a" b\n`, /^b$/, 'follows the closing quote'],
    [`${MAP}data: {a: b\nimmutable: true\n`, /^\{$/, 'not closed'],
    [`${MAP}data:\n  key: [a, b\n  b: c\n`, /^\[$/, 'not closed'],
    [`${MAP}data:\n    a: b\n  c: d\n`, 'c:', 'line up'],
    [`${MAP}data:\n  image: {user}/app:1\n  b: c\n`, '{user}/app:1', 'starts with `{` is read as a map'],
    [`${MAP}data:\n  title: [draft] A plan\n`, '[draft] A plan', 'starts with `[` is read as a list'],
    [`${MAP}  finalizers:\n  - {domain}/keep\n`, '{domain}/keep', 'put it in quotes'],
    [`${MAP}data:\n  a: b\n   c: d\n`, /^c$/, '`c` is indented under `a`'],
    [`${MAP}data:\n  a: b\n  c:d\n`, 'c:d', 'space after its `:`'],
    [`${MAP}  ownerReferences:\n  -name: a\n    kind: b\n`, '-name', 'space after its `-`'],
    [`${MAP}  finalizers: ["a" "b"]\n`, '"b"', 'comma is missing'],
    [`${MAP}  finalizers:\n  - *\n`, '*', 'needs quotes'],
    [`${MAP}<<<<<<< HEAD\ndata: {}\n=======\n>>>>>>> b\n`, '<<<<<<< HEAD', 'merge conflict'],
    [`${MAP}--\n${MAP}`, '--', 'separator'],
    [`${MAP}// note\ndata: {}\n`, '// note', 'starts with `#`'],
    [`\`\`\`yaml\n${MAP}`, 'yaml', 'Markdown'],
    [`kubectl apply -f - <<EOF\n${MAP}EOF\n`, 'kubectl', 'shell command'],
    [`${MAP}data: *gone\n`, '*gone', 'anchor'],
    [`${MAP}--- data: {}\n`, '--- data: {}', 'line of its own'],
  ])('one finding names the cause of %j', (text, token, cause) => {
    const findings = findingsOf(text);
    expect(findings.map(({ rule }) => rule)).toEqual(['yaml-syntax']);
    expect(findings[0].text).toMatch(token);
    expect(findings[0].message).toMatch(cause);
  });

  test('a missing separator is one finding', () => {
    checkFindings(`${MAP}data: {}\n${MAP}data: {}\n`, [['duplicate-key', 'apiVersion', 'Put `---` between']]);
  });

  test('a misspelt apiVersion or kind is named', () => {
    checkFindings(MAP.replace('apiVersion', 'apiVerison'), [['unknown-kind', 'apiVerison', 'mean `apiVersion`']]);
    checkFindings(MAP.replace('kind', 'knd'), [['unknown-kind', 'knd', 'mean `kind`']]);
  });

  test('a forgotten `spec` line is one finding', () => {
    const text = `${MAP.replace('ConfigMap', 'Pod')}  containers:\n  - {name: a, image: a}\n`;
    checkFindings(text, [['unknown-field', 'containers', 'belongs in `spec`']]);
  });

  test('non-breaking spaces get one finding, and the rest is checked as it was meant', () => {
    const pasted = `${MAP}data:\n  note: a\u00a0b\n  port: "80"\n`;
    checkFindings(pasted, []);
    checkFindings(wrong.replaceAll(' ', '\u00a0'), [
      ['special-space', '\u00a0'],
      ['wrong-type', '80'],
    ]);
    checkFixAll(pasted.replaceAll(' ', '\u00a0'), pasted);
  });

  test('curly quotes are named, as an error where the server would refuse', () => {
    const [finding] = checkFindings(
      'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\nimmutable: “true”\ndata:\n  quote: “so”\n',
      [['curly-quotes', '“true”']],
    );
    expect(finding.severity).toBe('error');
  });

  test('findings above a half-typed line stay', () => {
    checkFindings(`${MAP}immutable: 1\ndata:\n  a: b\n  c\n  d: e\n`, [
      ['wrong-type', '1'],
      ['yaml-syntax', 'c'],
    ]);
  });

  test('deep nesting and alias bombs are refused', () => {
    checkFindings(`${MAP}data: ${'['.repeat(100_000)}`, [['over-limit', '[', '200 levels']]);
    expect(findingsOf(`${MAP}? a\n: ${'['.repeat(100_000)}`).map(({ rule }) => rule)).toEqual(['over-limit']);
    const levels = Array.from({ length: 30 }, (_, i) => `  k${i + 1}: &k${i + 1} [*k${i}, *k${i}, *k${i}]\n`);
    expect(findingsOf(`${MAP}data:\n  k0: &k0 x\n${levels.join('')}`).map(({ rule }) => rule)).toEqual(['over-limit']);
  });

  test('YAML that is not Kubernetes gets nothing, broken or not', () => {
    for (const text of [
      'a: b: c\n',
      'on: push\non: pull\n',
      'apiVersion: v1\nname: chart\nname: again\n',
      'apiVersion: v1\nkind: Config\nclusters: []\n',
      'kind: DaemonSet\nimage: a\n',
    ]) {
      checkFindings(text, []);
    }
  });
});
