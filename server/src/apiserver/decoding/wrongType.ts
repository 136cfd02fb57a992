import type { Field } from '../../kube/field';
import type { TypeSchema } from '../../kube/schema';
import { isMap, type Value } from '../../kube/value';
import type { Edit } from '../../manifest/edit/edit';
import { type Fix, write } from '../../manifest/edit/fix';
import type { KubeObject } from '../../manifest/objects';
import { BASE64 } from '../../manifest/scalars';
import type { Fault } from '../fault';
import { fitsInteger, type Mismatch } from './decode';
import { nameOf } from './unknownField';

const EXPECTED: Readonly<Record<TypeSchema['type'], string>> = {
  string: 'a string',
  integer: 'a whole number',
  number: 'a number',
  boolean: '`true` or `false`',
  quantity: 'a quantity, such as `2` or `40Gi`',
  'int-or-string': 'a whole number or a string',
  list: 'a list',
  map: 'a map',
  object: 'a map of fields',
  any: 'anything',
};

const FORMATS: Readonly<Record<string, string>> = {
  byte: 'base64. Encode it, or put plain text under `stringData` in a Secret or `data` in a ConfigMap.',
  'date-time': 'a time such as `2026-04-22T09:30:00Z`.',
};

export function wrongType({ field, schema }: Mismatch, { document }: KubeObject): Fault {
  const { text, fixes } = explain(field, schema, document.textOf(field.path) ?? '');
  return {
    rule: 'wrong-type',
    field,
    message: `\`${nameOf(field)}\` must be ${text}`,
    options: { covers: [field], fixes },
  };
}

interface Explanation {
  /** Follows "must be". */
  readonly text: string;
  readonly fixes?: readonly Fix[];
}

/** Where a Secret and a ConfigMap take plain text in place of base64. */
const PLAIN_TWINS = new Map<unknown, string>([
  ['data', 'stringData'],
  ['binaryData', 'data'],
]);
const FILE_MODE = /^(mode|defaultMode)$/;

function describe(value: Value | undefined): string {
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a map';
  return typeof value === 'bigint' ? 'a number' : `a ${typeof value}`;
}

/** In quotes, `1234` would pass for base64, and decode to other bytes. */
function explainBytes(field: Field, misread: string, written: string): Explanation {
  const encoded = btoa(String.fromCharCode(...new TextEncoder().encode(written)));
  const fixes = [write(`Encode ${written} as base64: ${encoded}`, field, encoded, 'unsafe')];
  const plainKey = PLAIN_TWINS.get(field.parent?.key);
  const plain = plainKey === undefined ? undefined : field.parent?.parent?.at(plainKey, field.key ?? '');
  if (plain?.isUnset) {
    const edits: Edit[] = [
      { op: 'set', path: field.path, value: written },
      { op: 'move', path: field.path, to: plain.path },
    ];
    fixes.push({ title: `Move to ${plainKey}, as text`, safety: 'on-request', edits });
  }
  if (BASE64.test(written)) fixes.push(write(`Quote ${written}, if it is base64 already`, field, written));
  return { text: `base64 text, ${misread}. Encode it${plainKey ? `, or quote it under \`${plainKey}\`` : ''}.`, fixes };
}

/** Both readings of a mode's digits, the likelier first. */
function modeFixes(field: Field, digits: string): Fix[] {
  const octal = parseInt(digits, 8);
  const fixes = [
    write(`Change to ${octal}, which is the octal mode 0${digits}`, field, octal, 'unsafe'),
    write(`Remove the quotes (${digits} is then decimal)`, field, Number(digits), 'unsafe'),
  ];
  // In octal, 420 would let the group write what the owner cannot. It is the decimal of 0644.
  const outranksOwner = ((octal >> 3) | octal) & ~(octal >> 6) & 7;
  return outranksOwner ? fixes.reverse() : fixes;
}

/** `written` is the scalar as it stands in the file. */
function explain(field: Field, expected: TypeSchema, written: string): Explanation {
  const { value } = field;
  const wanted = EXPECTED[expected.type];
  const set = (title: string, safety: Fix['safety'], to: Value): Fix[] => [write(title, field, to, safety)];
  const isNumber = typeof value === 'number' || typeof value === 'bigint';

  const format = typeof value === 'string' && FORMATS[expected.format ?? ''];
  if (format) return { text: format };
  if (expected.type === 'string' && typeof value !== 'object') {
    const misread = `but YAML reads \`${written}\` as ${describe(value)}`;
    if (expected.format === 'byte') return explainBytes(field, misread, written);
    if (expected.format === 'date-time') return { text: `a time such as \`2026-04-22T09:30:00Z\`, ${misread}.` };
    const isAllowed = expected.enum?.includes(written) ?? true;
    return {
      text: `${wanted}, ${misread}. Quote it.`,
      fixes: set(`Quote ${written}`, isAllowed ? 'safe' : 'unsafe', written),
    };
  }
  if (isNumber && (expected.type === 'integer' || expected.type === 'int-or-string')) {
    // A CRD has no type for a quantity, and so refuses the `0.5` that a Pod takes.
    if (expected.openApi && expected.type === 'int-or-string' && !Number.isInteger(Number(value)))
      return { text: `${wanted}, not \`${written}\`. Quote it.`, fixes: set(`Quote ${written}`, 'unsafe', written) };
    const bits = expected.bits ?? (expected.type === 'integer' ? 64 : 32);
    const limit = 2n ** BigInt(bits - 1);
    return {
      text: Number.isInteger(Number(value)) ? `between ${-limit} and ${limit - 1n}.` : `${wanted}, not \`${written}\`.`,
    };
  }
  if (typeof value === 'string') {
    const isInteger =
      expected.type === 'integer' && /^(0|-?[1-9]\d{0,14})$/.test(value) && fitsInteger(Number(value), expected.bits);
    if (isInteger || (expected.type === 'boolean' && /^(true|false)$/i.test(value))) {
      const unquoted = isInteger ? Number(value) : value.toLowerCase() === 'true';
      const text = `${wanted}, not a string. Remove the quotes.`;
      if (!FILE_MODE.test(String(field.key)) || !/^[0-7]{2,3}$/.test(value))
        return { text, fixes: set('Remove the quotes', 'safe', unquoted) };
      return { text: `${text} A mode is octal only with a leading 0.`, fixes: modeFixes(field, value) };
    }
    if (expected.type === 'list' && /^-\S/.test(value) && expected.items?.type === 'object') {
      return { text: `${wanted}. An item needs a space after its \`-\`.` };
    }
    if (expected.type === 'list' && expected.items?.type === 'string') {
      return { text: `${wanted}, even for one item.`, fixes: set('Make it a list of one item', 'unsafe', [value]) };
    }
    if ((expected.type === 'map' || expected.type === 'object') && /^[\w./-]+[:=]\S/.test(value)) {
      return { text: `${wanted}. Write each as \`name: value\`, with a colon and a space.` };
    }
  }
  const hint =
    expected.type === 'list' && isMap(value)
      ? ' Start each item with `- `.'
      : Array.isArray(value) && (expected.type === 'map' || expected.type === 'object')
        ? ' Write its entries without `- `.'
        : expected.type === 'string' && isMap(value) && typeof field.key === 'number'
          ? ' Text that contains `: ` needs quotes.'
          : '';
  return { text: `${wanted}, not ${describe(value)}.${hint}` };
}
