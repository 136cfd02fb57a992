// What is decided before any program runs. These need neither Helm nor Kustomize.
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { nodeHost } from '../../server/src/host/nodeHost';
import { Service } from '../../server/src/service/service';
import { project, ROOT } from '../support/project';
import { inScratch } from '../support/scratch';
import { CHART } from './support';

const releasesOf = (files) => project(files).service.releases.around(`${ROOT}/any.yaml`);

/** The first job of the only release, or else why there is none. */
function firstJob(files) {
  const [release] = releasesOf(files);
  return release.update().next().value ?? release.judged.result.reason;
}

const builtin = (rest) => `apiVersion: builtin\nkind: PatchTransformer\nmetadata: { name: t }\n${rest}\n`;

test.each([
  ['resources: [https://example.invalid/a.yaml]'],
  ['resources: ["github.com/a/b//c?ref=v1"]'],
  ['resources: ["git@example.invalid:a/b"]'],
  ['resources: ["example.invalid/a/b.git//c"]'],
  ['resources: ["https://example.invalid/${VERSION}/a.yaml"]'],
  ['Resources: ["HTTPS://example.invalid/a.yaml"]'],
  ['components: ["ssh://example.invalid/a"]'],
  ['patches: [{ path: "https://example.invalid/a.yaml" }]'],
  ['patchesStrategicMerge: ["https://example.invalid/a.yaml"]'],
  ['configMapGenerator: [{ name: a, files: ["a=https://example.invalid/a"] }]'],
  ['configMapGenerator: [{ name: a, files: ["a:b=https://example.invalid/a"] }]'],
  ['secretGenerator: [{ name: a, envs: ["http://example.invalid/a"] }]'],
  ['openapi: { path: "https://example.invalid/a.json" }'],
  ['crds: ["https://example.invalid/a.json"]'],
  ['resources: [base]', { 'base/kustomization.yaml': 'resources: [https://example.invalid/a.yaml]' }],
  ['transformers: [t.yaml]', { 't.yaml': builtin('path: https://example.invalid/a.yaml') }],
  [
    'transformers: [t]',
    { 't/kustomization.yaml': 'resources: [t.yaml]', 't/t.yaml': builtin('path: https://example.invalid/a.yaml') },
  ],
  [`transformers: [${JSON.stringify(builtin('path: https://example.invalid/a.yaml'))}]`],
  ['helmCharts: [{ name: a, repo: "https://example.invalid" }]'],
])('nothing runs for %s', (text, others = {}) => {
  expect(firstJob({ 'kustomization.yaml': `${text}\n`, ...others })).toMatch(/download/);
});

test.each(['generators', 'transformers', 'validators'])('nothing runs for a plugin among the %s', (key) => {
  const plugin = 'apiVersion: example.org/v1\nkind: Sops\nmetadata: { name: a }\n';
  expect(firstJob({ 'kustomization.yaml': `${key}: [p.yaml]\n`, 'p.yaml': plugin })).toMatch(
    /`Sops`, which is not built into/,
  );
});

test('an address that is only data does not stop a build, whose copy holds only what is named', () => {
  const text =
    'resources: [a.yaml]\ncommonAnnotations: { path: "https://example.invalid" }\nconfigMapGenerator: [{ name: a, literals: ["URL=https://example.invalid"] }]\n';
  const job = firstJob({ 'kustomization.yaml': text, 'a.yaml': '', 'secret.yaml': '' });
  expect([...job.files.keys()].sort()).toEqual(['files/a.yaml', 'files/kustomization.yaml']);
});

test('a chart that lacks a dependency is skipped', () => {
  expect(
    firstJob({ 'Chart.yaml': `${CHART}dependencies: [{ name: db, repository: "oci://example.invalid" }]\n` }),
  ).toMatch(/lacks `db`/);
});

test.each([
  ['{"properties":{"a":{"$ref":"#/$defs/a"}},"$schema":"http://json-schema.org/draft-07/schema#"}', false],
  ['{"properties":{"a":{"$ref":"https://example.invalid/a.json"}}}', true],
  ['{"$schema":"https://example.invalid/meta"}', true],
])('the values schema %s is left out: %s', (schema, isLeftOut) => {
  expect(
    firstJob({ 'Chart.yaml': CHART, 'values.schema.json': schema }).args.includes('--skip-schema-validation'),
  ).toBe(isLeftOut);
});

test.each([
  ['db/Chart.yaml\0', false],
  ['db/values.schema.json\0{"$ref": "#/a"}', false],
  ['db/values.schema.json\0{"\\u0024ref": "https://example.invalid"}', true],
  ['db/charts/inner.tgz\0', true],
])('with an archive that holds %j, schemas are left out: %s', (content, isLeftOut) =>
  inScratch({ 'Chart.yaml': CHART, 'charts/db-1.tgz': gzipSync(content) }, (folder) => {
    const [release] = new Service(nodeHost(expect.fail), { projects: [{ roots: [folder] }] }).releases.around(
      `${folder}/Chart.yaml`,
    );
    expect(release.update().next().value.args.includes('--skip-schema-validation')).toBe(isLeftOut);
  }),
);

test("a release's name is never read as a flag", () => {
  const { args } = firstJob({
    'Chart.yaml': CHART,
    '.kubefit.yaml': 'render: [{ chart: ., release: --help, namespace: --debug }]\n',
  });
  expect(args.slice(-3)).toEqual(['--', '--help', './chart']);
  expect(args).toContain('--namespace=--debug');
});

test('the releases are the charts, the top kustomizations and the declarations of charts in the workspace', () => {
  const application = (name, path) =>
    `apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: { name: ${name} }\nspec: { source: { path: ${path} } }\n`;
  const releases = releasesOf({
    'serve/Chart.yaml': CHART,
    'serve/charts/db/Chart.yaml': CHART.replace('serve', 'db'),
    'lib/Chart.yaml': `${CHART.replace('serve', 'lib')}type: library\n`,
    'a/base/kustomization.yaml': 'resources: []\n',
    'a/prod/kustomization.yaml': 'resources: [../base]\n',
    'b/prod/kustomization.yaml': 'resources: []\n',
    'b/extra/kustomization.yaml': 'kind: Component\n',
    'apps.yaml': `${application('live', 'serve')}---\n${application('far', 'elsewhere')}`,
  });
  expect(releases.map(({ release }) => release.name)).toEqual(['serve', 'a/prod', 'b/prod', 'live']);
});

test.each([
  ['render: { chart: a }', /takes a list/],
  ['render: [{ chart: ., kustomize: . }]', /has one of/],
  ['render: [{ chart: ., value: [a.yaml] }]', /Did you mean `values`/],
  ['render: [{ chart: ., values: [3] }]', /paths of files, and maps/],
  ['render: [{ chart: nope }]', /`nope` holds no `Chart.yaml`/],
  ['render: [{ kustomize: . }]', /holds no kustomization/],
  ['render: [{ chart: ., values: [nope.yaml] }]', /`nope.yaml` is not a file/],
])('%s is a mistake in the configuration', (text, expected) => {
  const { service, path } = project({ '.kubefit.yaml': `${text}\n`, 'Chart.yaml': CHART });
  expect(service.findings(path).map(({ message }) => message)).toEqual([expect.stringMatching(expected)]);
});
