import { alternativesOf, claimSpecOf } from '../../kube/claims';
import type { Field } from '../../kube/field';
import type { KubeObject } from '../../manifest/objects';

/** The `config` list of a class, a claim or a template. */
export function configOf(object: KubeObject): Field {
  return (object.kind === 'DeviceClass' ? object.root.get('spec') : claimSpecOf(object).get('devices')).get('config');
}

/** The alternatives of a request that an item of `constraints` or `config` covers. */
export function covered(request: Field, entry: Field): Field[] {
  const names = entry.get('requests');
  const name = request.get('name').string;
  const isListed = (wanted: string | undefined): boolean =>
    names.items().some((item) => wanted && item.string === wanted);
  if (!names.isUnknown && (names.items().length === 0 || isListed(name))) return alternativesOf(request);
  return request.select('firstAvailable', '*').filter((one) => isListed(`${name}/${one.get('name').string}`));
}
