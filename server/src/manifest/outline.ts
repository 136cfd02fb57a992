const SCHEMA_KEY = /openAPIV3Schema"?:( *\{)? *\r?\n/g;

/**
 * The text of a CRD without what stands in its schemas, which is nearly all of it: enough to tell what it defines.
 * `undefined` if it has no schema laid out by indentation.
 */
export function withoutSchemas(text: string): string | undefined {
  const kept: string[] = [];
  let start = 0;
  for (SCHEMA_KEY.lastIndex = 0; ; SCHEMA_KEY.lastIndex = start) {
    const key = SCHEMA_KEY.exec(text);
    if (!key) return start === 0 ? undefined : kept.join('') + text.slice(start);
    const indent = text.slice(text.lastIndexOf('\n', key.index) + 1, key.index).search(/[^ ]|$/);
    const end = new RegExp(`\\n {0,${indent}}[^\\s#]`, 'g');
    end.lastIndex = key.index;
    kept.push(text.slice(start, key.index), key[0].trimEnd(), key[1] ? '' : ' {}');
    start = end.exec(text)?.index ?? text.length;
  }
}
