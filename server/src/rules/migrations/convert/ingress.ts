import type { Field } from '../../../kube/field';
import type { Rewrite } from '../rewrite';
import type { Convert } from './conversion';

export const INGRESS_PATHS = ['rules', '*', 'http', 'paths', '*'];

export function convertBackend(rewrite: Rewrite, backend: Field): Rewrite {
  const port = backend.get('servicePort');
  if (port.isUnknown) rewrite.block('a template decides whether `servicePort` is a name or a number');
  const quotedNumber = /^\d+$/.test(port.string ?? '');
  const to = backend.at('service', 'port', port.string === undefined || quotedNumber ? 'number' : 'name');
  rewrite.move(backend.get('serviceName'), backend.at('service', 'name')).move(port, to);
  return quotedNumber ? rewrite.set(to, Number(port.string)) : rewrite;
}

export function convertPath(rewrite: Rewrite, path: Field): Rewrite {
  for (const backend of rewrite.maps(path, 'backend')) convertBackend(rewrite, backend);
  return rewrite.setDefault(path.get('pathType'), 'ImplementationSpecific', 'path');
}

export const convertIngress: Convert = (rewrite, { root }) => {
  const spec = root.get('spec');
  for (const backend of rewrite.maps(spec, 'backend'))
    convertBackend(rewrite, backend).rename(backend, 'defaultBackend');
  for (const path of rewrite.maps(spec, ...INGRESS_PATHS)) convertPath(rewrite, path);
};
