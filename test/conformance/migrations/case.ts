import { parseAllDocuments } from 'yaml';

/**
 * One row of the catalogue: the rule that must report, the fix it must have (`none` if a person is needed), and the
 * objects that show it.
 */
export const row = (name, rule, fix, ...objects) => ({ name, rule, fix, objects });

export const objectsIn = (text) =>
  parseAllDocuments(text, { version: '1.1' }).flatMap((document) => document.toJS() ?? []);

/** `body` is flow YAML without its outer braces. */
export const object = (apiVersion, kind, body = '', name = 'demo') => ({
  apiVersion,
  kind,
  metadata: { name },
  ...objectsIn(`{${body}}`)[0],
});

export const CONTAINERS = 'containers: [{name: main, image: registry.example/app}]';
export const TEMPLATE = `template: {metadata: {labels: {app: demo}}, spec: {${CONTAINERS}}}`;
export const SELECTOR = 'selector: {matchLabels: {app: demo}}';
export const JOB = `jobTemplate: {spec: {template: {spec: {restartPolicy: Never, ${CONTAINERS}}}}}`;

export const pod = (spec, name = 'demo') => object('v1', 'Pod', `spec: {${spec}, ${CONTAINERS}}`, name);

export const annotated = (target, annotations) => ({ ...target, metadata: { ...target.metadata, annotations } });
