import { spawnSync } from 'node:child_process';
import { relative } from 'node:path';
import { nodeHost } from '../../server/src/host/nodeHost';
import { runAll } from '../../server/src/host/renderers';
import { applyTextEdits } from '../../server/src/manifest/edit/edit';
import { Service } from '../../server/src/service/service';
import { dedent } from '../support/project';
import { inScratch } from '../support/scratch';

const runs = (program) => spawnSync(program, ['version']).status === 0;

/** The tests that need the real programs are skipped without them, except in `.ci/run`. */
export const lacksPrograms = !process.env.KUBEFIT_NEEDS_RENDERERS && !(runs('helm') && runs('kustomize'));

export const CHART = 'apiVersion: v2\nname: serve\nversion: 1.0.0\n';

export const CLAIM_TEMPLATE = `apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: cards
spec:
  spec:
    devices:
      requests:
        - name: cards
          exactly:
            deviceClassName: {{ .Values.className }}
            count: {{ .Values.count }}
            {{- with .Values.selector }}
            selectors:
              - cel:
                  expression: {{ . | quote }}
            {{- end }}
`;

export const DEPLOYMENT_TEMPLATE = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: serve
spec:
  replicas: {{ .Values.replicas }}
  strategy: { type: Recreate }
  selector:
    matchLabels: { app: serve }
  template:
    metadata:
      labels: { app: serve }
    spec:
      resourceClaims:
        - { name: cards, resourceClaimTemplateName: cards }
      containers:
        - name: main
          image: serve:1
          resources:
            claims:
              - name: cards
`;

/** A chart in the folder `serve`, whose pods each claim `count` devices. */
export const servingChart = (values = 'replicas: 1\ncount: 1\nclassName: gpu.nvidia.com\n') => ({
  'serve/Chart.yaml': CHART,
  'serve/values.yaml': values,
  'serve/templates/claim.yaml': CLAIM_TEMPLATE,
  'serve/templates/deployment.yaml': DEPLOYMENT_TEMPLATE,
});

/** Renders every release of these files with the real programs, and calls `use` with what is found. */
export function rendered(given, use) {
  const files = Object.fromEntries(
    Object.entries(given).map(([name, text]) => [name, typeof text === 'string' ? dedent(text) : text]),
  );
  return inScratch(files, async (folder) => {
    const fail = (message) => {
      throw new Error(message);
    };
    const service = new Service(nodeHost(fail), { projects: [{ roots: [folder] }] });
    const releases = service.releases.around(`${folder}/any.yaml`);
    for (const release of releases) await runAll(release.update());
    const findings = Object.keys(files).flatMap((name) =>
      /\.(ya?ml|tpl)$/.test(name) ? service.findings(`${folder}/${name}`) : [],
    );
    const describe = ({ path, start, end }) => {
      const { text, lines } = service.fileAt(path);
      return `${relative(folder, path)}:${lines.positionAt(start).line + 1} ${text.slice(start, end)}`;
    };
    /** The changed files after each fix of a finding. */
    const fixed = async (finding) =>
      [...(finding.checkedFixes ? await runAll(finding.checkedFixes()) : []), ...finding.fixes()].map((change) =>
        Object.fromEntries(
          change.files.map(({ path, before = '', edits }) => [relative(folder, path), applyTextEdits(before, edits)]),
        ),
      );
    return use({ service, folder, releases, findings, describe, fixed });
  });
}

/** Each finding as `file:line underlined text [rule]`. */
export const findingsIn = (files) =>
  rendered(files, ({ findings, describe }) => findings.map((finding) => `${describe(finding)} [${finding.rule}]`));
