import { describe, expect, test } from 'vitest';
import { runAll } from '../../server/src/host/renderers';
import { slice } from '../support/manifests';
import { CHART, findingsIn, lacksPrograms, rendered, servingChart } from './support';

const pod = (spec) =>
  `apiVersion: v1\nkind: Pod\nmetadata:\n  name: web\nspec:\n  containers:\n    - name: main\n      image: web:1\n${spec}\n`;
const chart = (values, spec, others = {}) => ({
  'Chart.yaml': CHART,
  'values.yaml': values,
  'templates/pod.yaml': pod(spec),
  ...others,
});
const POLICY = '      imagePullPolicy: {{ .Values.policy }}';
const TYPO = `device.attributes["gpu.nvidia.com"].prodctName == "NVIDIA L4"`;

describe.skipIf(lacksPrograms)('a finding in a chart', () => {
  test.each([
    [
      'a value that another has too',
      chart('other: always\npolicy: always\nlast: always\n', POLICY),
      'values.yaml:2 always [invalid-enum]',
    ],
    [
      'a number that another has too',
      chart('a: -1\nb: -1\n', '  activeDeadlineSeconds: {{ .Values.b }}'),
      'values.yaml:2 -1 [invalid-value]',
    ],
    [
      'a number that is computed',
      chart('a: 2\nb: 5\n', '  activeDeadlineSeconds: {{ sub .Values.a 3 }}'),
      'values.yaml:1 2 [invalid-value]',
    ],
    [
      'a key under toYaml',
      chart('resources:\n  limts:\n    cpu: 1\n', '      resources: {{- toYaml .Values.resources | nindent 8 }}'),
      'values.yaml:2 limts [unknown-field]',
    ],
    [
      'a value that steers the template too',
      chart('policy: always\n', `{{- if eq .Values.policy "always" }}\n${POLICY}\n{{- end }}`),
      'values.yaml:1 always [invalid-enum]',
    ],
    [
      'a key under toJson',
      chart('secrets:\n  - nmae: a\n', '  imagePullSecrets: {{ toJson .Values.secrets }}'),
      'values.yaml:2 nmae [unknown-field]',
    ],
    [
      'the odd part of a name',
      chart('a: web\n', '  hostname: {{ include "h" . }}', {
        'templates/_h.tpl': '{{- define "h" -}}\n{{ printf "%s_x" .Values.a }}\n{{- end }}\n',
      }),
      'templates/_h.tpl:2 _x [invalid-name]',
    ],
    [
      'a value that loses a space on the way',
      chart('a: "Web "\n', '  hostname: {{ .Values.a | trunc 63 }}'),
      'values.yaml:1 "Web " [invalid-name]',
    ],
    [
      'a value that spoils two fields, once',
      chart('a: Web\n', '  hostname: {{ .Values.a }}\n  serviceAccountName: {{ .Values.a }}'),
      'values.yaml:1 Web [invalid-name]',
    ],
    ['an anchor', chart('base: &p always\npolicy: *p\n', POLICY), 'values.yaml:1 always [invalid-enum]'],
    [
      'a default in an action',
      chart('', '      imagePullPolicy: {{ .Values.policy | default "always" }}'),
      'templates/pod.yaml:9 always [invalid-enum]',
    ],
    [
      'a line of a helper',
      chart('', '      {{- include "h" . | nindent 6 }}', {
        'templates/_h.tpl': '{{- define "h" -}}\ntty: true\nstdn: true\n{{- end }}\n',
      }),
      'templates/_h.tpl:3 stdn [unknown-field]',
    ],
    [
      'a word of a helper',
      chart('', '      imagePullPolicy: {{ include "h" . }}', {
        'templates/_h.tpl': '{{- define "h" -}}\nalways\n{{- end }}\n',
      }),
      'templates/_h.tpl:2 always [invalid-enum]',
    ],
    [
      'a piece of a template in the values',
      chart('extra: |\n  tty: true\n  stdn: true\n', '      {{- tpl .Values.extra . | nindent 6 }}'),
      'values.yaml:3 stdn [unknown-field]',
    ],
    [
      'a file with CRLF and a BOM',
      chart('\ufeffother: always\r\npolicy: always\r\n', POLICY, {
        'templates/pod.yaml': pod(POLICY).replaceAll('\n', '\r\n'),
      }),
      'values.yaml:2 always [invalid-enum]',
    ],
    [
      'a file in UTF-16',
      chart(Buffer.from('\ufeffother: always\npolicy: always\n', 'utf16le'), POLICY),
      'values.yaml:2 always [invalid-enum]',
    ],
  ])('is on %s', async (_, files, expected) => {
    const found = await findingsIn(files);
    expect(found.map((one) => one.replace(/ \[.*/, ''))).toEqual([expected.replace(/ \[.*/, '')]);
  });

  test("is on the parent's value for a subchart with an alias, and else on the subchart's own", async () => {
    const files = (values) => ({
      'Chart.yaml': `${CHART}dependencies: [{ name: web, version: 1.0.0, alias: front }]\n`,
      'values.yaml': values,
      'charts/web/Chart.yaml': CHART.replace('serve', 'web'),
      'charts/web/values.yaml': 'policy: always\n',
      'charts/web/templates/pod.yaml': pod(POLICY),
    });
    expect((await findingsIn(files('front:\n  policy: always\n'))).join()).toMatch(/^values.yaml:2 always \S+$/);
    expect((await findingsIn(files(''))).join()).toMatch(/^charts\/web\/values.yaml:1 always \S+$/);
  });

  test('appears once for all the releases that have it, and links to the template', () => {
    const render =
      'render:\n  - { chart: ., release: a }\n  - { chart: ., release: b }\n  - { chart: ., release: c, values: [{ policy: Never }] }\n';
    return rendered(chart('policy: always\n', POLICY, { '.kubefit.yaml': render }), ({ findings, describe }) => {
      expect(findings.map(({ releases }) => releases)).toEqual([['a', 'b']]);
      expect(findings[0].message).toMatch(/In releases `a` and `b`\.$/);
      expect(findings[0].related.map(describe)).toEqual(['templates/pod.yaml:9 {{ .Values.policy }}']);
    });
  });

  test('is on each of many values that are alike', async () => {
    const items = Array.from({ length: 150 }, (_, index) => `  - { name: v${index}, value: 1 }\n`);
    const found = await findingsIn(
      chart(`env:\n${items.join('')}`, '      env: {{- toYaml .Values.env | nindent 8 }}'),
    );
    expect(found).toEqual(items.map((_, index) => `values.yaml:${index + 2} 1 [wrong-type]`));
  });

  test('is silenced by a comment at its origin', async () => {
    expect(await findingsIn(chart('policy: always # kubefit-ignore\n', POLICY))).toEqual([]);
  });

  test('is on a misspelled key that leaves a field empty, with its fix', () =>
    rendered(
      servingChart('replicas: 1\ncount: 1\nclasName: gpu.nvidia.com\n'),
      async ({ findings, describe, fixed }) => {
        expect(findings.map(describe)).toEqual(['serve/values.yaml:3 clasName']);
        expect((await fixed(findings[0]))[0]).toEqual({
          'serve/values.yaml': 'replicas: 1\ncount: 1\nclassName: gpu.nvidia.com\n',
        });
      },
    ));

  test('is inside a selector that the values hold, with a fix that keeps its quotes', () => {
    const values = `replicas: 1\ncount: 1\nclassName: gpu.nvidia.com\nselector: '${TYPO}' # why\n`;
    return rendered(servingChart(values), async ({ findings, describe, fixed }) => {
      expect(findings.map(describe)).toEqual(['serve/values.yaml:4 prodctName']);
      expect(findings[0].releases).toEqual(['serve']);
      expect((await fixed(findings[0]))[0]).toEqual({ 'serve/values.yaml': values.replace('prodct', 'product') });
    });
  });

  test('is on the part of a selector that a value gives', () => {
    const files = servingChart('replicas: 1\ncount: 1\nclassName: gpu.nvidia.com\nname: prodctName\n');
    files['serve/templates/claim.yaml'] = files['serve/templates/claim.yaml']
      .replace('with .Values.selector', 'with .Values.name')
      .replace('{{ . | quote }}', TYPO.replace('prodctName', '{{ . }}'));
    return rendered(files, async ({ findings, describe, fixed }) => {
      expect(findings.map(describe)).toEqual(['serve/values.yaml:4 prodctName']);
      expect((await fixed(findings[0]))[0]['serve/values.yaml']).toContain('name: productName\n');
    });
  });

  test('has a fix for a misfit only if the output then is as intended', async () => {
    const files = { ...servingChart('replicas: 1\ncount: 4\nclassName: cards\n'), 'serve/rack.yaml': slice(2) };
    await rendered(files, async ({ findings, describe, fixed }) => {
      expect(findings.map(describe)).toEqual(['serve/values.yaml:2 4']);
      expect(await fixed(findings[0])).toEqual([{ 'serve/values.yaml': 'replicas: 1\ncount: 2\nclassName: cards\n' }]);
    });
    files['serve/templates/claim.yaml'] = files['serve/templates/claim.yaml'].replace(
      '.Values.count',
      'mul .Values.count 2',
    );
    await rendered(files, async ({ findings, describe, fixed }) => {
      expect(findings.map(describe)).toEqual(['serve/values.yaml:2 4']);
      expect(await fixed(findings[0])).toEqual([]);
    });
  });
});

describe.skipIf(lacksPrograms)('a chart', () => {
  test('sees the release and the API versions of the target', () => {
    const template = `
      apiVersion: v1
      kind: ConfigMap
      metadata: { name: seen }
      data:
        minor: {{ .Capabilities.KubeVersion.Minor | quote }}
        kind: {{ .Capabilities.APIVersions.Has "resource.k8s.io/v1/ResourceClaim" | quote }}
        removed: {{ .Capabilities.APIVersions.Has "policy/v1beta1" | quote }}
        lookup: {{ lookup "v1" "Namespace" "" "default" | toJson | quote }}`;
    return rendered({ 'Chart.yaml': CHART, 'templates/a.yaml': template }, ({ releases }) =>
      expect(releases[0].judged.output.objects[0].root.get('data').value).toEqual({
        minor: '36',
        kind: 'true',
        removed: 'false',
        lookup: '{}',
      }),
    );
  });

  test.each([
    ['an unknown function', chart('', '      tty: {{ nope }}'), 'templates/pod.yaml:9 tty: {{ nope }}'],
    [
      'a nil in a helper',
      chart('', '      tty: {{ include "h" . }}', {
        'templates/_h.tpl': '{{- define "h" }}\n{{ .Values.x.y }}\n{{- end }}\n',
      }),
      'templates/_h.tpl:2 {{ .Values.x.y }}',
    ],
    [
      'output that is not YAML',
      chart('x: "a: b"\n', '      tty: true\n      workingDir: {{ .Values.x }}'),
      'templates/pod.yaml:10 workingDir: {{ .Values.x }}',
    ],
    ['broken values', chart('a: 1\nb: c: d\n', ''), 'values.yaml:2 b: c: d'],
    [
      'values against their schema',
      chart('a:\n  b: 1\n', '', {
        'values.schema.json': '{"properties":{"a":{"properties":{"b":{"type":"string"}}}}}',
      }),
      'values.yaml:2 1',
    ],
  ])('that fails on %s has the error there', async (_, files, expected) => {
    expect(await findingsIn(files)).toEqual([`${expected} [render-failed]`]);
  });

  test('that lacks a required value is information, and its fix keeps the other releases', async () => {
    const files = {
      ...servingChart(),
      'serve/templates/token.yaml':
        'apiVersion: v1\nkind: Secret\nmetadata: { name: token }\nstringData:\n  token: {{ required "Give a token" .Values.auth.token }}\n',
      'serve/values.yaml': 'replicas: 1\ncount: 1\nclassName: gpu.nvidia.com\nauth: {}\n',
      'other/kustomization.yaml': 'resources: [pod.yaml]\n',
      'other/pod.yaml': pod(''),
    };
    const fix = await rendered(files, async ({ findings, fixed }) => {
      expect(findings.map(({ rule, severity }) => [rule, severity])).toEqual([['render-needs-value', 'information']]);
      return (await fixed(findings[0]))[0];
    });
    await rendered({ ...files, ...fix }, ({ findings, releases }) => {
      expect(findings).toEqual([]);
      expect(releases.map(({ release, judged }) => [release.name, judged.result.is])).toEqual([
        ['serve', 'rendered'],
        ['other', 'rendered'],
      ]);
    });
  });

  test('takes a file:// dependency from its folder', async () => {
    const files = {
      'app/Chart.yaml': `${CHART}dependencies: [{ name: lib, version: 1.0.0, repository: "file://../lib" }]\n`,
      'app/templates/pod.yaml': pod('      {{- include "lib.tty" . | nindent 6 }}'),
      'lib/Chart.yaml': `${CHART.replace('serve', 'lib')}type: library\n`,
      'lib/templates/_lib.tpl': '{{- define "lib.tty" -}}\nstdn: true\n{{- end }}\n',
    };
    expect(await findingsIn(files)).toEqual(['lib/templates/_lib.tpl:2 stdn [unknown-field]']);
  });

  test.each([
    [
      'a HelmRelease',
      'apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: { name: prod }\nspec:\n  chart:\n    spec: { chart: ./serve, sourceRef: { kind: GitRepository, name: x } }\n  values:\n    count: -2\n',
      8,
    ],
    [
      'the ConfigMap of a HelmRelease',
      'apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: { name: prod }\nspec:\n  chart:\n    spec: { chart: ./serve }\n  valuesFrom: [{ kind: ConfigMap, name: v }]\n---\napiVersion: v1\nkind: ConfigMap\nmetadata: { name: v }\ndata:\n  values.yaml: |\n    count: -2\n',
      14,
    ],
    [
      "an Application's values",
      'apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: { name: prod }\nspec:\n  source:\n    path: serve\n    helm:\n      values: |\n        replicas: 2\n        count: -2\n',
      10,
    ],
    [
      "an Application's parameter",
      'apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: { name: prod }\nspec:\n  sources:\n    - path: serve\n      helm:\n        valuesObject: { count: -2 }\n        parameters:\n          - { name: count, value: "-2" }\n',
      10,
    ],
  ])('is rendered with %s', (_, manifest, line) =>
    rendered({ ...servingChart(), 'clusters/prod/app.yaml': manifest }, ({ findings, describe }) => {
      expect(findings.map((finding) => [describe(finding).replaceAll('"', ''), finding.releases])).toEqual([
        [`clusters/prod/app.yaml:${line} -2`, ['prod']],
      ]);
    }),
  );

  test('leaves a file alone that has the name of its output', () =>
    rendered(servingChart(), async ({ service, folder, releases: [release] }) => {
      service.open(release.path, pod(''));
      const [moved] = service.releases.around(`${folder}/any.yaml`);
      await runAll(moved.update());
      expect(service.fileAt(release.path).text).toBe(pod(''));
      expect(moved.judged.output.objects).toHaveLength(2);
    }));

  test('is rendered again only when one of its own files changes', () =>
    rendered({ ...servingChart(), 'other.yaml': pod('') }, ({ service, folder, releases: [release] }) => {
      service.open(`${folder}/other.yaml`, pod('      tty: true'));
      service.open(`${folder}/serve/values.yaml`, servingChart()['serve/values.yaml']);
      expect(release.update().next().done).toBe(true);
      service.open(`${folder}/serve/values.yaml`, 'count: 2\n');
      expect(release.update().next().value.files.get('chart/values.yaml')).toBe('count: 2\n');
    }));
});
