import { scaled } from '../bounds';
import { spendOnText } from '../failure';
import { NONE, optional, type NamedValue, type OptionalValue } from '../values';
import { define, scan, type FunctionSpec } from './define';
import { startOfDay } from './time';
import { isUrl } from './urls';

const LABEL = /^[a-z\d]([-a-z\d]*[a-z\d])?$/;
const NAME = /^[a-z\d]([-\w.]*[a-z\d])?$/i;
const UUID = /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/i;
const BASE64 = /^(?:[a-z\d+/]{4})*(?:[a-z\d+/]{2}==|[a-z\d+/]{3}=|[a-z\d+/]{4})$/i;
const TIME = /^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(.\d+)?(z|[+-]\d\d:\d\d)$/;

type Test = (text: string) => boolean;

const isLabel: Test = (text) => text.length <= 63 && LABEL.test(text);
const isLetterLabel: Test = (text) => isLabel(text) && /^[a-z]/.test(text);
const isSubdomain: Test = (text) => text.length <= 253 && text.split('.').every((part) => LABEL.test(part));
const isName: Test = (text) => text.length <= 63 && NAME.test(text);

/** A prefix may end in a dash, since more will follow. */
function prefixOf(test: Test): Test {
  return (text) => test(text.replace(/[^]-$/, 'a'));
}

function isQualifiedName(text: string): boolean {
  const slash = text.indexOf('/');
  return isName(text.slice(slash + 1)) && (slash < 0 || isSubdomain(text.slice(0, slash)));
}

function isDate(text: string): boolean {
  const [, year, month, day] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(text) ?? [];
  return startOfDay(Number(year), Number(month), Number(day)) !== undefined;
}

function isDateTime(text: string): boolean {
  const [date = '', time = ''] = text.toLowerCase().split('t');
  return isDate(date) && TIME.test(time);
}

const FORMATS: ReadonlyMap<string, readonly [what: string, test: Test]> = new Map([
  ['dns1123Label', ['a DNS label', isLabel]],
  ['dns1123Subdomain', ['a DNS subdomain', isSubdomain]],
  ['dns1035Label', ['a DNS label that starts with a letter', isLetterLabel]],
  ['dns1123LabelPrefix', ['the start of a DNS label', prefixOf(isLabel)]],
  ['dns1123SubdomainPrefix', ['the start of a DNS subdomain', prefixOf(isSubdomain)]],
  ['dns1035LabelPrefix', ['the start of a DNS label that starts with a letter', prefixOf(isLetterLabel)]],
  ['qualifiedName', ['a name with an optional domain prefix', isQualifiedName]],
  ['labelValue', ['a label value', (text) => text === '' || isName(text)]],
  ['uri', ['an absolute URL or path', isUrl]],
  ['uuid', ['a UUID', (text) => UUID.test(text)]],
  ['byte', ['base64 text', (text) => BASE64.test(text)]],
  ['date', ['a date such as 2026-01-31', isDate]],
  ['datetime', ['an RFC 3339 time', isDateTime]],
]);

function validate({ name }: NamedValue<'format'>, text: string): OptionalValue {
  spendOnText(text.length * 8);
  const [what, test] = FORMATS.get(name) ?? [];
  return test?.(text) ? NONE : optional([`must be ${what}`]);
}

export function formatFunctions(): FunctionSpec[] {
  return [
    ...Array.from(FORMATS, ([name, [what]]) =>
      define(`format.${name}`, `The format of ${what}, for \`validate\`.`, [
        '(): format',
        () => ({ type: 'format', name }),
      ]),
    ),
    define('format.named', 'The format of that name, if there is one.', [
      '(name: string): optional(format)',
      (name: string) => (FORMATS.has(name) ? optional({ type: 'format', name }) : NONE),
    ]),
    define('validate', 'What is wrong with the string, or no value if it has the format.', [
      'format.(string): optional(list(string))',
      validate,
      (_, text) => ({ cost: scaled(scan(text.size), 32) }),
    ]),
  ];
}
