import { dnsLabel, dnsSubdomain, labelValue, letterFirstLabel, qualifiedName, type Syntax } from '../../kube/names';
import { scaled } from '../bounds';
import { spendOnText } from '../failure';
import { NONE, optional, type NamedValue, type OptionalValue } from '../values';
import { define, scan, type FunctionSpec } from './define';
import { startOfDay } from './time';
import { isUrl } from './urls';

const UUID = /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i;
const BASE64 = /^(?:[a-z\d+/]{4})*(?:[a-z\d+/]{2}==|[a-z\d+/]{3}=|[a-z\d+/]{4})$/i;
const TIME = /^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[+-]\d\d:\d\d)$/;

type Test = (text: string) => boolean;

function obeys(syntax: Syntax): Test {
  return (text) => syntax(text) === undefined;
}

/** A prefix may end in a dash, since more will follow. */
function prefixOf(syntax: Syntax): Test {
  return (text) => syntax(text.replace(/[^]-$/, 'a')) === undefined;
}

function isDate(text: string): boolean {
  const [, year, month, day] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(text) ?? [];
  return startOfDay(Number(year), Number(month), Number(day)) !== undefined;
}

function isDateTime(text: string): boolean {
  const [date = '', time = ''] = text.toLowerCase().split('t');
  return isDate(date) && TIME.test(time);
}

export const NAMED_FORMATS: ReadonlyMap<string, readonly [what: string, test: Test]> = new Map([
  ['dns1123Label', ['a DNS label', obeys(dnsLabel)]],
  ['dns1123Subdomain', ['a DNS subdomain', obeys(dnsSubdomain)]],
  ['dns1035Label', ['a DNS label that starts with a letter', obeys(letterFirstLabel)]],
  ['dns1123LabelPrefix', ['the start of a DNS label', prefixOf(dnsLabel)]],
  ['dns1123SubdomainPrefix', ['the start of a DNS subdomain', prefixOf(dnsSubdomain)]],
  ['dns1035LabelPrefix', ['the start of a DNS label that starts with a letter', prefixOf(letterFirstLabel)]],
  ['qualifiedName', ['a name with an optional domain prefix', obeys(qualifiedName)]],
  ['labelValue', ['a label value', obeys(labelValue)]],
  ['uri', ['an absolute URL or path', isUrl]],
  ['uuid', ['a UUID', (text) => UUID.test(text)]],
  ['byte', ['base64 text', (text) => BASE64.test(text)]],
  ['date', ['a date such as 2026-01-31', isDate]],
  ['datetime', ['an RFC 3339 time', isDateTime]],
]);

function validate({ name }: NamedValue<'format'>, text: string): OptionalValue {
  spendOnText(text.length * 8);
  const [what, test] = NAMED_FORMATS.get(name) ?? [];
  return test?.(text) ? NONE : optional([`must be ${what}`]);
}

export function formatFunctions(): FunctionSpec[] {
  return [
    ...Array.from(NAMED_FORMATS, ([name, [what]]) =>
      define(`format.${name}`, `The format of ${what}, for \`validate\`.`, [
        '(): format',
        () => ({ type: 'format', name }),
      ]),
    ),
    define('format.named', 'The format of that name, if there is one.', [
      '(name: string): optional(format)',
      (name: string) => (NAMED_FORMATS.has(name) ? optional({ type: 'format', name }) : NONE),
    ]),
    define('validate', 'What is wrong with the string, or no value if it has the format.', [
      'format.(string): optional(list(string))',
      validate,
      (_, text) => ({ cost: scaled(scan(text.size), 32) }),
    ]),
  ];
}
