// Mistakes are planted in the text, line by line, with no knowledge of how Kubefit maps back.

const FIELD = /^(\s*(?:- )*)([A-Za-z][\w./-]*)(:\s*)(.*?)(\s+#.*)?$/;
const ITEM = /^(\s*- )([^\s{#][^:#]*)$/;

function misspelled(word, random) {
  const at = random.int(1, Math.max(1, word.length - 2));
  return word.slice(0, at) + word.slice(at + 1);
}

function wrongValue(value, others, random) {
  const bare = value.replace(/^(["'])(.*)\1$/, '$2');
  if (others.length > 0 && random.chance(0.3)) return ['not unique', random.pick(others)];
  if (/device\./.test(bare)) return ['selector', value.replace(/ [=>]= /, random.pick([' === ', ' = ']))];
  if (/^\d+$/.test(value))
    return random.pick([
      ['number', '-1'],
      ['number', `-${value}`],
      ['type', 'many'],
      ['number', `${value}.5`],
    ]);
  if (/^[\d.]+(m|[KMG]i?)$/.test(bare)) return ['quantity', `${bare}B`];
  if (/^(true|false)$/.test(value)) return ['type', 'maybe'];
  if (/^(\{\}|\[\])$/.test(value))
    return random.pick([
      ['type', value === '{}' ? '[a]' : '{ a: b }'],
      ['key', value === '{}' ? '{ bogus: 1 }' : '[{ bogus: 1 }]'],
    ]);
  if (/^[A-Z][A-Za-z]+$/.test(bare)) return ['word', random.pick([bare.toLowerCase(), misspelled(bare, random)])];
  return random
    .pick([
      ['name', `${bare}_X!`],
      ['name', `Bad ${bare}`],
      ['type', '12'],
    ])
    .map((part, i) => (i === 1 && part !== '12' ? JSON.stringify(part) : part));
}

/** The values of a file that some other line has too, once they are planted. */
export function plainValuesIn(lines) {
  return lines.flatMap((line) => FIELD.exec(line)?.[4] || []).filter((value) => /^[\w.-]+$/.test(value));
}

/** `[kind, line]`, or `undefined` for a line in which nothing can be planted. */
export function slipIn(line, others, random) {
  if (/^\s*#/.test(line)) return undefined;
  const literal = /((?:default|printf) ")([^"]+)"/.exec(line);
  if (literal && random.chance(0.7))
    return ['string in an action', line.replace(literal[0], () => `${literal[1]}${literal[2]}_X!"`)];
  const [, lead, key, colon, value = '', comment = ''] = FIELD.exec(line) ?? [];
  if (key === undefined) {
    const [, dash, item] = ITEM.exec(line) ?? [];
    const [kind, wrong] = item ? wrongValue(item, others, random) : [];
    return kind && [kind, dash + wrong];
  }
  const isPlain = value !== '' && !/\{\{|^[|>&*]|^[[{].*\w/.test(value);
  if (!isPlain || random.chance(0.25))
    return key.length > 3 ? ['key', lead + misspelled(key, random) + colon + value + comment] : undefined;
  const [kind, wrong] = wrongValue(value, others, random);
  return [kind, lead + key + colon + wrong + comment];
}
