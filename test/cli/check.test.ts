import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { OLD_CLAIM, RIGHT_TYPE, TWO_CARDS, WRONG_TYPE, slice } from '../support/manifests';
import { inScratch, kubefit } from '../support/scratch';

const asJson = (folder, args, input?) =>
  JSON.parse(kubefit(folder, ['check', '--format', 'json', ...args], input).stdout);
const filesOf = (folder, args = []) => asJson(folder, args).findings.map(({ file }) => file);

test('every format tells the same finding', () =>
  inScratch({ 'a b,c.yaml': WRONG_TYPE, 'other.yaml': 'apiVersion: example.org/v1\nkind: Other\n' }, (folder) => {
    const message = '`port` must be a string, but YAML reads `80` as a number. Quote it.';
    expect(kubefit(folder, ['check'])).toEqual({
      status: 1,
      stderr: '',
      stdout: `a b,c.yaml:6:9: error: ${message} [wrong-type]
   6 |   port: 80 # web
     |         ^^
     = fix: Quote 80

Checked 1 object in 2 files, and skipped 1 of other kinds: 1 error. \`kubefit fix\` mends 1.
`,
    });
    expect(asJson(folder, []).findings).toEqual([
      {
        file: 'a b,c.yaml',
        line: 6,
        column: 9,
        endLine: 6,
        endColumn: 11,
        severity: 'error',
        rule: 'wrong-type',
        message,
        fix: 'safe',
        related: [],
      },
    ]);
    expect(kubefit(folder, ['check', '--format=github']).stdout).toContain(
      `::error file=a b%2Cc.yaml,line=6,endLine=6,col=9,endColumn=11,title=kubefit wrong-type::${message}\n`,
    );
    const sarif = JSON.parse(kubefit(folder, ['check', '--format=sarif']).stdout);
    const region = { startLine: 6, startColumn: 9, endLine: 6, endColumn: 11 };
    expect(sarif).toMatchObject({
      version: '2.1.0',
      runs: [
        {
          tool: { driver: { name: 'Kubefit', rules: [{ id: 'wrong-type' }] } },
          results: [
            {
              ruleId: 'wrong-type',
              ruleIndex: 0,
              level: 'error',
              locations: [{ physicalLocation: { artifactLocation: { uri: 'a%20b%2Cc.yaml' }, region } }],
            },
          ],
        },
      ],
    });
  }));

test('the exit status follows --fail-on and the cluster profile', () =>
  inScratch({ 'old.yaml': OLD_CLAIM }, (folder) => {
    const status = (...args) => kubefit(folder, ['check', ...args]).status;
    expect([status(), status('--fail-on', 'warning'), status('--stock')]).toEqual([0, 1, 1]);
  }));

test.each([
  [['chekc'], 'Did you mean check?'],
  [['check', 'gone.yaml'], 'gone.yaml: no such file'],
  [['check', '--fromat', 'json'], 'Did you mean --format?'],
  [['check', '--format', 'xml'], 'text, json, sarif, github'],
  [['check', '--feature-gates', 'GenericWorkload'], 'NAME=true'],
  [['check', '--feature-gates', 'Generic=true'], 'no feature gate'],
  [['check', '--inventory', 'sample:none'], 'The samples are'],
  [['check', '--inventory', 'gone/*.yaml'], 'No readable file'],
  [['check', '--config', 'gone.yaml'], 'no such file'],
])('%j cannot run', (args, message) =>
  inScratch({}, (folder) =>
    expect(kubefit(folder, args)).toEqual({ status: 2, stdout: '', stderr: expect.stringContaining(message) }),
  ),
);

test('.gitignore and exclude are honoured, but a file given by name is checked', () => {
  const files = {
    '.git/HEAD': '',
    '.gitignore': 'out/\n*.gen.yaml\n',
    'a/.gitignore': '!keep.gen.yaml\n',
    '.kubefit.yaml': 'exclude: [vendor]\n',
  };
  const manifests = [
    'out/x.yaml',
    'a/x.gen.yaml',
    'a/keep.gen.yaml',
    'vendor/x.yaml',
    'node_modules/x.yaml',
    'a/x.yml',
  ];
  return inScratch({ ...files, ...Object.fromEntries(manifests.map((name) => [name, WRONG_TYPE])) }, (folder) => {
    expect(filesOf(folder)).toEqual(['a/keep.gen.yaml', 'a/x.yml']);
    expect(filesOf(join(folder, 'a'))).toEqual(['keep.gen.yaml', 'x.yml']);
    expect(filesOf(folder, ['out', 'a/x.gen.yaml'])).toEqual(['out/x.yaml', 'a/x.gen.yaml']);
  });
});

test('references are looked up under the git root, and standard input stands alone', () =>
  inScratch({ '.git/HEAD': '', 'claim.yaml': TWO_CARDS, 'rack.yaml': slice(1) }, (folder) => {
    expect(filesOf(folder, ['claim.yaml'])).toEqual(['claim.yaml']);
    expect(asJson(folder, ['-'], TWO_CARDS).findings).toEqual([]);
    expect(asJson(folder, ['-'], `${TWO_CARDS}---\n${slice(1)}`).findings).toMatchObject([
      { file: '<stdin>', severity: 'warning' },
    ]);
  }));

test('marked UTF-16 gives the same result as UTF-8', () => {
  const little = Buffer.from(`\ufeff${WRONG_TYPE.replaceAll('\n', '\r\n')}`, 'utf16le');
  const files = {
    'a.yaml': `\ufeff${WRONG_TYPE}`,
    'b.yaml': little,
    'c.yaml': Buffer.from(little).swap16(),
  };
  return inScratch(files, (folder) => {
    expect(asJson(folder, ['.', '-'], little).findings.map(({ line, column }) => [line, column])).toEqual(
      Array(4).fill([6, 9]),
    );
  });
});

test('a broken configuration, an unreadable file and a link loop are reported, and the rest goes on', () => {
  const files = {
    '.kubefit.yaml': 'stock: [\n',
    'latin.yaml': Buffer.from(`${RIGHT_TYPE}# caf\xe9\n`, 'latin1'),
    'z.yaml': WRONG_TYPE,
    'a/ok.yaml': RIGHT_TYPE,
  };
  return inScratch(files, (folder) => {
    symlinkSync('..', join(folder, 'a/up'));
    symlinkSync('self.yaml', join(folder, 'self.yaml'));
    const { stdout, stderr } = kubefit(folder, ['check', '--format', 'json']);
    expect(JSON.parse(stdout).findings.map(({ file, rule }) => `${file} ${rule}`)).toEqual([
      '.kubefit.yaml invalid-config',
      'latin.yaml unreadable-file',
      'self.yaml unreadable-file',
      'z.yaml wrong-type',
    ]);
    expect(stdout).toContain('line 7 is not UTF-8');
    expect(stderr).toMatch(/a\/up: not followed/);
    expect(stdout).toContain('its symbolic links form a loop');
  });
});
