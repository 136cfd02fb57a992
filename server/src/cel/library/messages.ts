import { fail } from '../failure';
import { CelMap, isList, numberOf, type CelValue } from '../values';
import { uint } from './numbers';
import { SECOND, duration, timestamp } from './time';

/** The one enum value that an expression can name. It is the int 0. */
export const NULL_VALUE = 'google.protobuf.NullValue.NULL_VALUE';

/** One of protobuf's well-known messages, which CEL turns into its own values. */
export interface MessageSpec {
  readonly type: string;
  readonly nullable?: boolean;
  readonly fields: Readonly<Record<string, string>>;
  readonly build: (fields: ReadonlyMap<string, CelValue>) => CelValue;
}

function wrapper(type: string, zero: CelValue, narrow = (value: CelValue): CelValue => value): MessageSpec {
  return { type, nullable: true, fields: { value: type }, build: (fields) => narrow(fields.get('value') ?? zero) };
}

function within32Bits(cast: (bits: number, value: bigint) => bigint): (value: CelValue) => CelValue {
  return (value) => {
    const number = numberOf(value);
    return typeof number === 'bigint' && cast(32, number) === number
      ? value
      : fail('the value does not fit in 32 bits');
  };
}

function time(type: string, make: (nanos: bigint) => CelValue): MessageSpec {
  const part = (value: CelValue = 0n): bigint => (typeof value === 'bigint' ? value : fail('expected an int'));
  const build: MessageSpec['build'] = (fields) =>
    make(part(fields.get('seconds')) * SECOND + part(fields.get('nanos')));
  return { type, fields: { seconds: 'int', nanos: 'int' }, build };
}

/** JSON has one kind of number. */
function asJson(value: CelValue): CelValue {
  if (isList(value)) return value.map(asJson);
  if (value instanceof CelMap) return CelMap.of(Array.from(value.entries(), ([key, item]) => [key, asJson(item)]));
  return numberOf(value) === undefined ? value : Number(numberOf(value));
}

function json(type: string, fields: MessageSpec['fields'], empty: CelValue): MessageSpec {
  return { type, fields, build: (set) => (set.has('null_value') ? null : asJson([...set.values()].at(-1) ?? empty)) };
}

export function messages(): ReadonlyMap<string, MessageSpec> {
  const [list, struct] = ['list(dyn)', 'map(string, dyn)'];
  const kinds = { null_value: 'int', number_value: 'double', string_value: 'string', bool_value: 'bool' };
  const specs: Record<string, MessageSpec> = {
    BoolValue: wrapper('bool', false),
    BytesValue: wrapper('bytes', new Uint8Array()),
    StringValue: wrapper('string', ''),
    DoubleValue: wrapper('double', 0),
    FloatValue: wrapper('double', 0, (value) => Math.fround(Number(value))),
    Int64Value: wrapper('int', 0n),
    Int32Value: wrapper('int', 0n, within32Bits(BigInt.asIntN)),
    UInt64Value: wrapper('uint', uint(0n)),
    UInt32Value: wrapper('uint', uint(0n), within32Bits(BigInt.asUintN)),
    Duration: time('duration', duration),
    Timestamp: time('timestamp', timestamp),
    ListValue: json(list, { values: list }, []),
    Struct: json(struct, { fields: struct }, new CelMap()),
    Value: json('dyn', { ...kinds, struct_value: struct, list_value: list }, null),
    Empty: { type: 'message', fields: {}, build: () => new CelMap() },
    Any: {
      type: 'any',
      fields: { type_url: 'string', value: 'bytes' },
      build: () => fail('the message cannot be unpacked'),
    },
  };
  return new Map(Object.entries(specs).map(([name, spec]) => [`google.protobuf.${name}`, spec]));
}
