import { stringify } from 'yaml';
import { expect } from 'vitest';
import { findingsOf } from '../../support/check';

export const yaml = (...objects) =>
  objects.map((object) => stringify(object, { aliasDuplicateObjects: false })).join('---\n');

/** `name` may be `namespace/name`. */
export function object(apiVersion, kind, name, rest = {}) {
  const [last, namespace] = name.split('/').reverse();
  return { apiVersion, kind, ...rest, metadata: { name: last, namespace, ...rest.metadata } };
}

export const container = (fields = {}) => ({ name: 'main', image: 'app', ...fields });
export const podSpec = (spec = {}) => ({ containers: [container()], ...spec });
export const pod = (name, spec, rest = {}) => object('v1', 'Pod', name, { spec: podSpec(spec), ...rest });
export const namespace = (name, labels) => object('v1', 'Namespace', name, { metadata: { labels } });

export function controller(kind, name, spec, fields = {}) {
  const labels = { app: 'app' };
  const template = { metadata: { labels }, spec: podSpec(spec) };
  return object('apps/v1', kind, name, { spec: { selector: { matchLabels: labels }, ...fields, template } });
}

export const jobSpec = (spec, fields) => ({
  ...fields,
  template: { spec: podSpec({ restartPolicy: 'Never', ...spec }) },
});
export const job = (name, spec, fields) => object('batch/v1', 'Job', name, { spec: jobSpec(spec, fields) });

export const jobSet = (name, spec, replicas = 1, fields = {}) =>
  object('jobset.x-k8s.io/v1alpha2', 'JobSet', name, {
    spec: { replicatedJobs: [{ name: 'workers', replicas, template: { spec: jobSpec(spec, fields) } }] },
  });

export const request = (name, deviceClassName = 'gpu.nvidia.com', fields = {}) => ({
  name,
  exactly: { deviceClassName, ...fields },
});

export const claim = (name, requests = [request('gpu')], devices = {}) =>
  object('resource.k8s.io/v1', 'ResourceClaim', name, { spec: { devices: { requests, ...devices } } });

export const template = (name, requests = [request('gpu')]) =>
  object('resource.k8s.io/v1', 'ResourceClaimTemplate', name, { spec: { spec: { devices: { requests } } } });

/** A pod spec whose container uses claim entries as `uses` says. */
export const claiming = (source, uses = [{ name: 'dev' }]) => ({
  resourceClaims: [{ name: 'dev', ...source }],
  containers: [container({ resources: { claims: uses } })],
});

export const fromTemplate = (name, uses) => claiming({ resourceClaimTemplateName: name }, uses);

/** Checks one rule: what it underlines in the file under test, and optionally each message. */
export const checker =
  (rule) =>
  (source, ...expected) => {
    const findings = findingsOf(source).filter((finding) => finding.rule === rule);
    const wanted = expected.map((entry) => [entry].flat());
    expect(
      findings.map(({ text }) => text),
      findings.map(({ message }) => message).join('\n'),
    ).toEqual(wanted.map(([text]) => text));
    for (const [i, [, message]] of wanted.entries()) if (message) expect(findings[i].message).toMatch(message);
    return findings;
  };
