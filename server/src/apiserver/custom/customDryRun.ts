import { nearest } from '../../base/nearest';
import { code, listed } from '../../base/words';
import { type DefinedKind, type DefinedVersion, kindDefinedBy, schemaOfVersion } from '../../kube/definitions';
import { Field } from '../../kube/field';
import type { Target } from '../../kube/target';
import { entriesOf, startsWithPath, type ValueMap } from '../../kube/value';
import { chooseFrom } from '../../manifest/edit/fix';
import type { KubeObject } from '../../manifest/objects';
import { decode, hasFields, type Mismatch } from '../decoding/decode';
import { faultOf } from '../decoding/faultOf';
import type { Fault } from '../fault';
import { Checker } from '../validation/checker';
import { checkCustomMetadata } from '../validation/metadata';
import { finalName } from '../validation/objectNames';
import { blameStrayDashes } from '../validation/strayDashes';
import { withDefaults } from './defaults';
import { checkKeywords } from './keywords';
import { failedRules } from './rules/run';
import { fromOpenApi } from './typeSchema';

/** The version of the object's kind that a CRD serves, if it does. */
export function servedVersion(
  { apiVersion }: Pick<KubeObject, 'apiVersion'>,
  definition: Field,
): DefinedVersion | undefined {
  return kindDefinedBy(definition)?.versions.find((version) => version.isServed && version.apiVersion === apiVersion);
}

function notServed({ root, apiVersion, kind }: KubeObject, { versions }: DefinedKind): Fault {
  const served = versions.filter(({ isServed }) => isServed);
  const current = served.filter(({ isDeprecated }) => !isDeprecated);
  const others = (current.length > 0 ? current : served).map((version) => version.apiVersion);
  const isListed = versions.some((version) => version.apiVersion === apiVersion);
  const problem = isListed ? `does not serve ${code(apiVersion)}` : `has no version ${code(apiVersion)}`;
  const advice = others.length > 0 ? ` Use ${listed(others, 'or')}.` : '';
  const field = root.get('apiVersion');
  // Another version may have other fields, so only a slip of the pen is a likely fix.
  const fixes = chooseFrom(
    field,
    others,
    /\/v\d+((alpha|beta)\d+)?$/.test(apiVersion) ? undefined : nearest(apiVersion, others),
  );
  return { rule: 'unknown-kind', field, message: `The CRD of ${kind} ${problem}.${advice}`, options: { fixes } };
}

/** A `scale` subresource reads these fields, whatever the schema lets them hold. */
function checkScale(root: Field, scale: Field, c: Checker): void {
  for (const key of ['specReplicasPath', 'statusReplicasPath']) {
    const path = scale.get(key).string?.split('.').slice(1);
    const replicas = path && root.at(...path);
    if (!replicas || replicas.value === undefined || replicas.isUnknown) continue;
    if (replicas.integer === undefined)
      c.add('wrong-type', replicas, `${code(replicas.key ?? '')} must be a whole number.`);
    else c.range(replicas, 0, replicas.integer < 0 ? Infinity : 2 ** 31 - 1);
  }
}

/** What the server sets before it validates: it discards a status that has its own endpoint, and makes up a name. */
function asCreated(object: ValueMap, hasStatusEndpoint: boolean): ValueMap {
  const created = { ...object };
  const name = finalName(new Field(object['metadata']))?.text;
  if (hasStatusEndpoint) delete created['status'];
  if (name !== undefined) created['metadata'] = { ...entriesOf(object['metadata']), name };
  return created;
}

/** A fault in a name that the server makes up is one in its prefix. */
function atWrittenName(fault: Fault, metadata: Field): Fault {
  const prefix = finalName(metadata)?.field;
  if (prefix?.key !== 'generateName' || !startsWithPath(fault.field.path, metadata.get('name').path)) return fault;
  return { ...fault, field: prefix, message: `The server adds five characters to make the name. ${fault.message}` };
}

/** Why an API server that has this CRD would refuse to create the object. */
export function customFaults(object: KubeObject, definition: KubeObject, target: Target): readonly Fault[] {
  const defined = kindDefinedBy(definition.root);
  const version = servedVersion(object, definition.root)?.field;
  if (!defined || !version) return defined ? [notServed(object, defined)] : [];
  const schema = schemaOfVersion(version);
  const hasStatusEndpoint = version.at('subresources', 'status').isSet;
  const decoded = decode(object.root, fromOpenApi(schema, definition.document, target.schemas), target);
  // Unknown fields are refused before the status is discarded.
  const status = object.root.get('status').path;
  const counts = ({ is, field }: Mismatch): boolean =>
    !hasStatusEndpoint || !startsWithPath(field.path, status) || is === 'unknown-field' || hasFields(field.value);
  const decodingFaults = decoded.mismatches.filter(counts).flatMap((each) => faultOf(each, object) ?? []);

  const faultsOf = (written: Field): Fault[] => {
    const value = asCreated(entriesOf(withDefaults(written.value ?? null, schema)), hasStatusEndpoint);
    const root = new Field(value, written.parent, written.key);
    const checker = new Checker(object, target, defined.namespaced);
    checkCustomMetadata(written.get('metadata'), checker);
    checkKeywords(root, schema, checker);
    checkScale(root, version.at('subresources', 'scale'), checker);
    const all = [...checker.faults, ...failedRules(root, schema, definition, checker)];
    return all.map((fault) => atWrittenName(fault, written.get('metadata')));
  };
  const faults = faultsOf(decoded.root);
  return [...decodingFaults, ...(faults.length === 0 ? [] : blameStrayDashes(faults, object, decoded.root, faultsOf))];
}
