/** Gives what is wrong with a text, worded to follow it ("must not be empty"), or nothing if it is well formed. */
export type Syntax = (text: string) => string | undefined;

/** Kubernetes counts bytes of UTF-8. */
export function byteLength(text: string): number {
  let bytes = text.length;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    if (unit > 0x7f) bytes += unit > 0x7ff && (unit < 0xd800 || unit > 0xdfff) ? 2 : 1;
  }
  return bytes;
}

export function atMostBytes(limit: number): Syntax {
  return (text) => {
    const length = byteLength(text);
    const unit = length === text.length ? 'characters' : 'bytes';
    return length > limit ? `is ${length} ${unit} long, and the limit is ${limit}` : undefined;
  };
}

/** The first problem that any of them finds. */
export function allOf(...syntaxes: Syntax[]): Syntax {
  return (text) => {
    for (const syntax of syntaxes) {
      const problem = syntax(text);
      if (problem) return problem;
    }
    return undefined;
  };
}

export function must(pattern: RegExp, problem: string): Syntax {
  return (text) => (pattern.test(text) ? undefined : problem);
}

export function mustNot(pattern: RegExp, problem: string): Syntax {
  return (text) => (pattern.test(text) ? problem : undefined);
}

/** Most names are plainly fine, and one test settles those. */
function unless(plain: RegExp, syntax: Syntax): Syntax {
  return (text) => (plain.test(text) ? undefined : syntax(text));
}

function madeOf(forbidden: RegExp, allowed: string): Syntax {
  return (text) => {
    const found = forbidden.exec(text)?.[0];
    return found && `must not contain ${found === ' ' ? 'a space' : JSON.stringify(found)}: use ${allowed}`;
  };
}

function part(name: string, problem: string | undefined): string | undefined {
  return problem && `has a ${name} that ${problem}`;
}

const SHORT_LABEL = /^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?$/;
const SHORT_VALUE = /^[A-Za-z0-9](?:[\w.-]{0,61}[A-Za-z0-9])?$/;

const notEmpty = mustNot(/^$/, 'must not be empty');
const plainEnds = mustNot(/^[-_.]|[-_.]$/, 'must start and end with a letter or digit');
const plainDots = mustNot(/[-.]\.|\.-/, 'must have a letter or digit on both sides of each "."');
const labelCharacters = madeOf(/[^a-z0-9-]/u, 'lower-case letters, digits and "-"');

export const dnsLabel = unless(SHORT_LABEL, allOf(notEmpty, labelCharacters, plainEnds, atMostBytes(63)));

export const letterFirstLabel = allOf(dnsLabel, mustNot(/^\d/, 'must start with a letter'));

export const dnsSubdomain = unless(
  SHORT_LABEL,
  allOf(
    notEmpty,
    madeOf(/[^a-z0-9.-]/u, 'lower-case letters, digits, "-" and "."'),
    plainEnds,
    plainDots,
    atMostBytes(253),
  ),
);

export const labelValue = unless(
  SHORT_VALUE,
  allOf(madeOf(/[^\w.-]/u, 'letters, digits, "-", "_" and "."'), plainEnds, atMostBytes(63)),
);

const keyName = unless(SHORT_VALUE, allOf(notEmpty, labelValue));

/** A label key: `name` or `example.com/name`. */
export const qualifiedName: Syntax = (text) => {
  if (!text.includes('/')) return keyName(text);
  const [prefix = '', name = '', extra] = text.split('/');
  if (extra !== undefined) return 'must not contain more than one "/"';
  return part('prefix', dnsSubdomain(prefix)) ?? part('name after "/"', keyName(name));
};

export const prefixedName = allOf(qualifiedName, must(/\//, 'must have a domain in front, as in "example.com/name"'));

export const annotationKey: Syntax = (text) => qualifiedName(text.toLowerCase());

const cIdentifier = allOf(
  notEmpty,
  madeOf(/\W/u, 'letters, digits and "_"'),
  mustNot(/^\d/, 'must not start with a digit'),
);

/** A name that only has to fit into a URL, as a Role's does. */
export const pathSegment = allOf(
  mustNot(/^\.\.?$/, 'must not be "." or ".."'),
  mustNot(/[/%]/, 'must not contain "/" or "%"'),
);

export const portName = allOf(
  notEmpty,
  labelCharacters,
  must(/[a-z]/, 'must contain a letter'),
  plainEnds,
  mustNot(/--/, 'must not contain "--"'),
  atMostBytes(15),
);

/** A key of a ConfigMap or Secret. */
export const dataKey = allOf(
  notEmpty,
  madeOf(/[^\w.-]/u, 'letters, digits, "-", "_" and "."'),
  mustNot(/^\.$|^\.\./, 'must not be "." or start with ".."'),
  atMostBytes(253),
);

export const envName = allOf(notEmpty, madeOf(/[^ -<>-~]/u, 'printable ASCII characters other than "="'));

/** Capitals are let through. */
export const caselessSubdomain: Syntax = (text) => dnsSubdomain(text.toLowerCase());

export const driverName = allOf(caselessSubdomain, atMostBytes(63));

export const poolName = allOf(notEmpty, atMostBytes(253), (text) =>
  text.includes('/') ? part('part', text.split('/').map(dnsSubdomain).find(Boolean)) : dnsSubdomain(text),
);

const attributeIdentifier = unless(/^[A-Za-z_]\w{0,31}$/, allOf(cIdentifier, atMostBytes(32)));

/** Of a device's attribute or capacity: `name` or `example.com/name`. With a second "/" the server checks nothing. */
export const attributeName: Syntax = (text) => {
  const [domain = '', name, extra] = text.split('/');
  if (name === undefined) return attributeIdentifier(text);
  if (extra !== undefined) return undefined;
  return part('domain', driverName(domain)) ?? part('name after "/"', attributeIdentifier(name));
};

export const attributeWithDomain = allOf(
  attributeName,
  must(/\//, 'must have its domain in front, as in "gpu.example.com/model"'),
);

export const attributeWithLowerCaseDomain = allOf(
  attributeWithDomain,
  mustNot(/^[^/]*[A-Z]/, 'must have its domain in lower case'),
);
