import { once } from '../../base/collections';
import type { Expr } from '../ast';
import type { SizeLimits } from '../bounds';
import { DYN, makeType, parseTypes, type Type } from '../types';
import type { CelValue } from '../values';
import { authorizerFunctions } from './authorizer';
import { WRITTEN_TYPE_NAMES, conversions } from './conversions';
import type { CelFunction, FunctionSpec, Overload, OverloadSpec } from './define';
import { formatFunctions } from './formats';
import { listFunctions } from './lists';
import { messages, type MessageSpec } from './messages';
import { networkFunctions } from './network';
import { operators } from './operators';
import { optionalFunctions } from './optionals';
import { quantityFunctions } from './quantities';
import { regexFunctions } from './regex';
import { revised } from './revisions';
import { stringFunctions } from './strings';
import { timeFunctions } from './time';
import { urlFunctions } from './urls';
import { versionFunctions } from './versions';

export type { CelFunction, Overload };

/** Computes a value from the input of an evaluation. It throws a `Failure`. */
export type Program<Input> = (input: Input) => CelValue;

export interface Variable<Input> {
  readonly type: Type;
  /** Without these, the cost estimate takes every size as unbounded. */
  readonly limits?: SizeLimits;
  readonly value: Program<Input>;
  /** Reads one field of an object without building the others. */
  readonly fieldValues?: ReadonlyMap<string, Program<Input>>;
}

/** The parts of messages that depend on where the expression is used. */
export interface Wording {
  /** What users call one expression, such as `selector` or `rule`. */
  readonly noun: string;
  /** For a wrong name of a variable or field that is no misspelling, the name that is meant. */
  readonly synonyms?: ReadonlyMap<string, string>;
  /** The message for each `function` and `type.field` that a feature gate would add. */
  readonly gated?: ReadonlyMap<string, string>;
  /** What users call a value of type `any`, and why they cannot loop over it. */
  readonly any?: { readonly noun: string; readonly notIterable: string };
  /** An example of a value whose size is known. */
  readonly boundedValue?: string;
}

/** What one use of CEL adds to Kubernetes' libraries. `Input` is what its expressions are evaluated on. */
export interface Declarations<Input> {
  readonly variables: ReadonlyMap<string, Variable<Input>>;
  readonly library?: readonly FunctionSpec[];
  /** It is of the later revision of CEL, which `revisions.ts` describes. */
  readonly isRevised?: boolean;
  /** It is of a release that has none of `LIST_EXTENSIONS`. */
  readonly lacksListExtensions?: boolean;
  /** The most that an expression may have and cost, where that is not as for a device selector. */
  readonly limits?: { readonly bytes: number; readonly cost: bigint };
  /** For a CRD, Kubernetes sizes any name as it does `self`, even a type's or that of an item of a computed list. */
  readonly sizeOfAnyName?: SizeLimits;
  /** Why the whole expression may not have this type, or `undefined` if it may. */
  readonly checkResult: (type: Type, tree: Expr) => string | undefined;
  readonly wording: Wording;
}

/** Every name that an expression can use. Operators are functions named by their symbol. */
export interface Environment<Input = never> extends Declarations<Input> {
  readonly functions: ReadonlyMap<string, CelFunction>;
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

function withFunctions(base: Environment['functions'], specs: readonly FunctionSpec[]): Environment['functions'] {
  const functions = new Map(base);
  for (const { name, doc, overloads } of specs) {
    const earlier = functions.get(name);
    functions.set(name, {
      doc: earlier?.doc ?? doc,
      overloads: [...(earlier?.overloads ?? []), ...overloads.map(readOverload)],
    });
  }
  return functions;
}

const loadBase = once((): Pick<Environment, 'functions' | 'typeNames' | 'messages'> => {
  const specs = LIBRARIES.flatMap((library) => library());
  const named =
    'int uint double bool string bytes null type list(dyn) map(dyn, dyn) optional(dyn) duration timestamp ip cidr';
  const typeNames = new Map(parseTypes(named).map((type) => [WRITTEN_TYPE_NAMES[type.name] ?? type.name, type]));
  typeNames.set('google.protobuf.Empty', makeType('message'));
  return { functions: withFunctions(new Map(), specs), typeNames, messages: messages() };
});

const revisedFunctions = once(() => revised(loadBase().functions));

export const LIST_EXTENSIONS = ['distinct', 'flatten', 'lists.range', 'reverse', 'slice', 'sort', 'sortBy'];
const earlyFunctions = once(
  () => new Map([...loadBase().functions].filter(([name]) => !LIST_EXTENSIONS.includes(name))),
);

/** All environments share the libraries, which are loaded on first use. */
export function createEnvironment<Input>(declarations: Declarations<Input>): Environment<Input> {
  const base = loadBase();
  const { library, isRevised, lacksListExtensions } = declarations;
  const shared = isRevised ? revisedFunctions() : lacksListExtensions ? earlyFunctions() : base.functions;
  return { ...declarations, ...base, functions: library ? withFunctions(shared, library) : shared };
}
