import fc from 'fast-check';

/** Writes values in many YAML styles, with no help from the code under test. */

export const styles = fc.record({
  form: fc.constantFrom('block', 'block', 'mixed', 'mixed', 'flow', 'spread', 'json', 'one-line-json'),
  step: fc.constantFrom(2, 4),
  flush: fc.boolean(),
  crlf: fc.boolean(),
  comments: fc.boolean(),
  anchors: fc.boolean(),
  quote: fc.constantFrom('', '"', "'"),
  finalBreak: fc.boolean(),
  seed: fc.nat(),
});

const isCollection = (value) => typeof value === 'object' && value !== null;
const membersOf = (value) => (Array.isArray(value) ? value.map((item) => [undefined, item]) : Object.entries(value));

/** Every comment is `# note N`, with an N of its own. */
export function printDocuments(values, style) {
  let [state, count] = [style.seed, 0];
  const chance = (odds) => (state = (Math.imul(state, 1103515245) + 12345) >>> 0) / 2 ** 32 < odds;
  const pad = (columns) => ' '.repeat(columns);
  const after = () => (style.comments && chance(0.5) ? ` # note ${++count}` : '');
  // The `yaml` library, which checks the results, misreads a comment in the first column of flow style.
  const above = (column, mayStray = true) =>
    style.comments && chance(0.3) ? `${pad(mayStray && chance(0.2) ? 0 : column)}# note ${++count}\n` : '';
  const anchor = () => (style.anchors && chance(0.2) ? `&a${++count} ` : '');

  function scalar(value, quote = style.quote) {
    if (typeof value !== 'string') return String(value);
    const plain = /^[a-z][\w./-]*$/i.test(value) && !/^(y|n|yes|no|on|off|true|false|null)$/i.test(value);
    if (quote === '' && plain) return value;
    return quote === "'" && /^[ -~]*$/.test(value) ? `'${value.replaceAll("'", "''")}'` : JSON.stringify(value);
  }
  const head = (key) => (key === undefined ? '' : `${scalar(key, '')}: `);

  function flow(value, column, spread) {
    if (!isCollection(value)) return scalar(value);
    const [open, close] = Array.isArray(value) ? '[]' : '{}';
    const inner = column + style.step;
    const members = membersOf(value);
    const write = ([key, item]) => head(key) + anchor() + flow(item, inner, spread && chance(0.7));
    if (!spread || members.length === 0) return open + members.map(write).join(', ') + close;
    const comma = (i) => (i < members.length - 1 || chance(0.3) ? ',' : '');
    const lines = members.map(
      (member, i) => `${above(inner, false)}${pad(inner)}${write(member)}${comma(i)}${after()}\n`,
    );
    return `${open}${after()}\n${lines.join('')}${pad(column)}${close}`;
  }

  function member([key, item], column) {
    const opening = key === undefined ? '- ' : head(key);
    if (typeof item === 'string' && /^\S.*(\n\S.*)*\n$/.test(item))
      return `${opening}|${after()}\n${item.replace(/^(?=.)/gm, pad(column + style.step))}`;
    if (!isCollection(item) || membersOf(item).length === 0 || (style.form === 'mixed' && chance(0.3)))
      return `${opening}${anchor()}${flow(item, column + 1, chance(0.3))}${after()}\n`;
    if (key === undefined && chance(0.8)) return opening + block(item, column + 2, true);
    const inner = key !== undefined && Array.isArray(item) && style.flush ? column : column + style.step;
    return `${(opening + anchor()).trimEnd()}${after()}\n${block(item, inner, false)}`;
  }

  function block(value, column, onDash) {
    return membersOf(value)
      .map((each, i) => (onDash && i === 0 ? '' : above(column) + pad(column)) + member(each, column))
      .join('');
  }

  const documents = values.map((value) => {
    if (style.form.endsWith('json')) return `${JSON.stringify(value, null, style.form === 'json' ? style.step : 0)}\n`;
    if (style.form === 'flow' || style.form === 'spread')
      return `${above(0)}${flow(value, 0, style.form === 'spread')}\n`;
    return block(value, 0, false) + above(0);
  });
  const text = documents.join('---\n');
  const ended = style.finalBreak || /\|( #.*)?\n[^]*$/.test(text) ? text : text.slice(0, -1);
  return style.crlf ? ended.replaceAll('\n', '\r\n') : ended;
}

export const notesIn = (text) => (text.match(/# note \d+/g) ?? []).sort();
