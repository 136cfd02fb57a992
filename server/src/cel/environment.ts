import { authorizerFunctions } from './library/authorizer';
import { WRITTEN_TYPE_NAMES, conversions } from './library/conversions';
import type { Implementation, OverloadSpec, Price } from './library/define';
import { formatFunctions } from './library/formats';
import { listFunctions } from './library/lists';
import { messages, type MessageSpec } from './library/messages';
import { networkFunctions } from './library/network';
import { operators } from './library/operators';
import { optionalFunctions } from './library/optionals';
import { quantityFunctions } from './library/quantities';
import { regexFunctions } from './library/regex';
import { stringFunctions } from './library/strings';
import { timeFunctions } from './library/time';
import { urlFunctions } from './library/urls';
import { versionFunctions } from './library/versions';
import { BOOL, DYN, STRING, makeType, parseTypes, type Type, type TypeName } from './types';

/** The feature gates that change the language. */
export interface SelectorFeatures {
  /** `DRAConsumableCapacity`: adds `device.allowMultipleAllocations`. */
  readonly consumableCapacity: boolean;
  /** `DRAListTypeAttributes`: makes attributes `dyn`, and adds `includes`. */
  readonly listAttributes: boolean;
}

export interface Overload {
  readonly isMethod: boolean;
  /** A method's target comes first. */
  readonly params: readonly Type[];
  readonly result: Type;
  /** The arguments as signature help shows them, without the target. */
  readonly labels: readonly string[];
  readonly run: Implementation;
  readonly price?: Price;
}

export interface CelFunction {
  readonly doc: string;
  readonly overloads: readonly Overload[];
}

/** Every name that a selector can use. Operators are functions named by their symbol. */
export interface Environment {
  readonly features: SelectorFeatures;
  readonly functions: ReadonlyMap<string, CelFunction>;
  readonly deviceFields: ReadonlyMap<string, Type>;
  /** The type that each of `int`, `google.protobuf.Duration` and so on stands for. */
  readonly typeNames: ReadonlyMap<string, Type>;
  readonly messages: ReadonlyMap<string, MessageSpec>;
}

function readOverload([signature, run, price]: OverloadSpec): Overload {
  const [, target, args = '', result = ''] = /^(?:(.+)\.)?\((.*)\): (.+)$/.exec(signature) ?? [];
  return {
    isMethod: target !== undefined,
    params: parseTypes(`${target ?? ''} ${args.replace(/\w+: /g, '')}`),
    result: parseTypes(result)[0] ?? DYN,
    labels: args === '' ? [] : args.split(/, (?![^(]*\))/),
    run,
    price,
  };
}

const LIBRARIES = [
  operators,
  conversions,
  stringFunctions,
  regexFunctions,
  listFunctions,
  optionalFunctions,
  quantityFunctions,
  versionFunctions,
  timeFunctions,
  urlFunctions,
  networkFunctions,
  formatFunctions,
  authorizerFunctions,
];

let allFunctions: Map<string, CelFunction> | undefined;

function loadFunctions(): Map<string, CelFunction> {
  const functions = new Map<string, CelFunction>();
  for (const { name, doc, overloads } of LIBRARIES.flatMap((library) => library())) {
    const earlier = functions.get(name);
    functions.set(name, {
      doc: earlier?.doc ?? doc,
      overloads: [...(earlier?.overloads ?? []), ...overloads.map(readOverload)],
    });
  }
  return functions;
}

function build(features: SelectorFeatures): Environment {
  const functions = new Map((allFunctions ??= loadFunctions()));
  if (!features.listAttributes) functions.delete('includes');
  const byDomain = (value: TypeName): Type => makeType('map', STRING, makeType('map', STRING, makeType(value)));
  const deviceFields = new Map([
    ['driver', STRING],
    ['attributes', byDomain(features.listAttributes ? 'dyn' : 'any')],
    ['capacity', byDomain('quantity')],
  ]);
  if (features.consumableCapacity) deviceFields.set('allowMultipleAllocations', BOOL);
  const named =
    'int uint double bool string bytes null type list(dyn) map(dyn, dyn) optional(dyn) duration timestamp ip cidr';
  const typeNames = new Map(parseTypes(named).map((type) => [WRITTEN_TYPE_NAMES[type.name] ?? type.name, type]));
  typeNames.set('google.protobuf.Empty', makeType('message'));
  return { features, functions, deviceFields, typeNames, messages: messages() };
}

const environments: Environment[] = [];

/** Built on first use, once for each set of features. */
export function environmentFor({ consumableCapacity, listAttributes }: SelectorFeatures): Environment {
  const slot = Number(consumableCapacity) * 2 + Number(listAttributes);
  return (environments[slot] ??= build({ consumableCapacity, listAttributes }));
}
