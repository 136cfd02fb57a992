import { once } from '../base/collections';
import { isDefinition } from '../kube/definitions';
import { Target } from '../kube/target';
import { forLatestObject } from '../manifest/latestObject';
import type { KubeObject } from '../manifest/objects';
import { ruleFaultsOf } from './custom/rules/checkDefinition';
import { decode, type Decoded } from './decoding/decode';
import { faultOf } from './decoding/faultOf';
import { unknownKind } from './decoding/unknownKind';
import type { Fault } from './fault';
import { gateFaults, notServed } from './switches';
import { validate } from './validation/validate';

/** What the API server would make of a request to create an object. */
export interface DryRun extends Decoded {
  /** The cluster could serve the kind, but has a switch off that it needs. */
  readonly isSwitchedOff: boolean;
  /** The faults in kind, field names and types, which are quick to find. */
  readonly decodingFaults: readonly Fault[];
  /** Those, and all others. */
  faults(): readonly Fault[];
}

/** Decodes the object, drops its gated fields and validates it. */
export function runAnew(object: KubeObject, target: Target): DryRun {
  const schema = target.schemas.schemaOf(object.apiVersion, object.kind);
  const decoded = decode(object.root, schema, target);
  const found = schema ? decoded.mismatches.map((each) => faultOf(each, object)) : [unknownKind(object, target)];
  const decodingFaults = found.filter((fault) => fault !== undefined);
  const unserved = notServed(object, target);
  const faults = once(() => {
    const validation = schema ? validate(object, schema, decoded, target) : [];
    const ofRules = isDefinition(object) ? ruleFaultsOf(object, decoded.root, target) : [];
    const switches = unserved ? [unserved] : schema ? gateFaults(object, decoded.gated, validation, target) : [];
    return [...switches, ...decodingFaults, ...validation.filter(({ dropped }) => !dropped), ...ofRules];
  });
  return { ...decoded, isSwitchedOff: unserved !== undefined, decodingFaults, faults };
}

/** The same, once for all the rules that ask. */
export const dryRun = forLatestObject(runAnew);
