import { tests } from '@bufbuild/cel-spec/testdata/conformance.js';
import type { Question } from './generator';
import { bytesLiteral, doubleLiteral } from './probes';

/** A case of the language's conformance data, as a selector that gives `expected` if the case passes. */
export interface SpecCase extends Question {
  name: string;
  expected: 't' | 'e';
}

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- protobuf JSON, whose shape depends on its one key
type Json = any;

/** Throws on a protobuf message or enum, which a selector cannot write. */
function literal(value: Json): string {
  const [[kind, content]] = Object.entries<Json>(value);
  const loose = (item: Json): string => `dyn(${literal(item)})`;
  const writers: Record<string, () => string> = {
    nullValue: () => 'null',
    boolValue: () => String(content),
    int64Value: () => content,
    typeValue: () => content,
    uint64Value: () => `${content}u`,
    doubleValue: () => doubleLiteral(Number(content)),
    stringValue: () => JSON.stringify(content),
    bytesValue: () => bytesLiteral(Buffer.from(content, 'base64')),
    listValue: () => `[${(content.values ?? []).map(loose).join(', ')}]`,
    mapValue: () => `{${(content.entries ?? []).map(({ key, value }) => `${loose(key)}: ${loose(value)}`).join(', ')}}`,
  };
  return writers[kind]();
}

function asSelector({ expr, value = { boolValue: true }, evalError, bindings = {} }: Json): string | undefined {
  try {
    const test = Number.isNaN(Number(value.doubleValue ?? 0))
      ? `string(${expr}\n) == "NaN"`
      : `dyn(${expr}\n) == dyn(${evalError ? 'null' : literal(value)})`;
    return Object.entries<Json>(bindings).reduce(
      (body, [name, bound]) => `cel.bind(${name}, ${literal(bound.value)}, ${body})`,
      test,
    );
  } catch {
    return undefined;
  }
}

function casesOf(suite: Json, path: string): SpecCase[] {
  const own = (suite.tests ?? []).flatMap(({ original }: Json) => {
    const hasOutcome = !original.checkOnly && !original.typedResult && !original.unknown && !original.container;
    const expression = hasOutcome ? asSelector(original) : undefined;
    const expected = original.evalError ? 'e' : 't';
    return expression
      ? { name: `${path}/${original.name}`, expression, expected, listAttributes: false, consumableCapacity: true }
      : [];
  });
  return [...own, ...(suite.suites ?? []).flatMap((inner: Json) => casesOf(inner, `${path}/${inner.name}`))];
}

export function specCases(): SpecCase[] {
  return casesOf(tests, '');
}
