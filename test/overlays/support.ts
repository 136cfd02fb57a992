import { applyChange } from '../support/check';
import { project, relative } from '../support/project';

export const indented = (text, by) => text.replace(/^(?=.)/gm, ' '.repeat(by));

/** `request` holds the lines of its one request, after the name. */
export const template = (
  version = 'v1',
  request = 'exactly: {deviceClassName: gpu.nvidia.com}',
  name = 'one-gpu',
) => `apiVersion: resource.k8s.io/${version}
kind: ResourceClaimTemplate
metadata:
  name: ${name}
spec:
  spec:
    devices:
      requests:
      - name: card
${indented(request, 8)}
`;

export const HEAD = 'apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: serve\n';
export const CLAIMING = `resourceClaims:
- {name: gpu, resourceClaimTemplateName: one-gpu}
containers:
- {name: main, image: serve, resources: {claims: [{name: gpu, request: card}]}}
`;

export const deployment = (pod = 'containers:\n- {name: main, image: serve}\n') => `${HEAD}spec:
  selector: {matchLabels: {app: serve}}
  template:
    metadata: {labels: {app: serve}}
    spec:
${indented(pod, 6)}`;

export const podPatch = (pod) => `${HEAD}spec:\n  template:\n    spec:\n${indented(pod, 6)}`;

/** One item of `patches`. */
export const inline = (patch, target = '') =>
  `- patch: |-\n${indented(patch.trimEnd(), 4)}\n${target && `  target: {${target}}\n`}`;

/** A base of these objects, and `prod` on top of it, with more lines for its kustomization. */
export const overlay = (objects, prod, more = {}) => ({
  'base/all.yaml': [objects].flat().join('---\n'),
  'base/kustomization.yaml': 'resources: [all.yaml]\n',
  'prod/kustomization.yaml': `resources: [../base]\n${prod}`,
  ...more,
});

export function allFindings(source) {
  const { service, files } = project(source);
  return [...files].flatMap(([path, text]) =>
    service.findings(path).map((finding) => ({
      ...finding,
      shown: `${relative(path)} ${finding.rule} ${text.slice(finding.start, finding.end)}`,
    })),
  );
}

/** Each finding of any file, as its file, its rule and the text that it underlines. */
export const shownFindings = (source) => allFindings(source).map(({ shown }) => shown);

/** The first fix of the first finding, with every file's text after it. */
export function firstFix(source) {
  const [change] = allFindings(source)[0].fixes();
  return { ...change, texts: { ...source, ...applyChange(change) } };
}
