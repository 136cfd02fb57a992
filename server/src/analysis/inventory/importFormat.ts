import type { Value, ValueMap } from '../../kube/value';
import type { Style } from '../../manifest/edit/style';
import { writeBlock } from '../../manifest/edit/write';
import { type ImportHeader, importHeaderText } from '../../manifest/importHeader';
import { mayBeTemplated } from '../../manifest/placeholders';

/** The version of the file that `kubefit import` writes. */
export const IMPORT_FORMAT = 2;

/** Up to this many objects of a kind are laid out for reading. More get a line of JSON each, which loads faster. */
export const MOST_LAID_OUT = 200;

const STYLE: Style = {
  lineBreak: '\n',
  step: '  ',
  listStep: '',
  dash: '- ',
  quote: '"',
  padding: '',
  json: false,
  quotesStrings: false,
};

/** `undefined` if it has an integer beyond 2^53. It is ASCII, as one wider letter would double the text in memory. */
export function jsonLine(object: Value): string | undefined {
  const escaped = (letter: string): string => `\\u${letter.charCodeAt(0).toString(16).padStart(4, '0')}`;
  try {
    return JSON.stringify(object).replace(/[\u007f-\uffff]/g, escaped);
  } catch {
    return undefined;
  }
}

export function importedDocument(object: ValueMap, isLaidOut: boolean): string {
  const line = jsonLine(object);
  // Only in a line of JSON is `$NAME` sure to be read as it stands.
  return `---\n${line === undefined || (isLaidOut && !mayBeTemplated(line)) ? writeBlock(object, STYLE) : line}\n`;
}

export function importedFile(
  header: Omit<ImportHeader, 'formatVersion'>,
  context: string | undefined,
  documents: readonly string[],
): string {
  const from = context === undefined ? '' : ` from context ${JSON.stringify(context)}`;
  const note = `# Written by kubefit import${from}. Do not apply it to a cluster.\n`;
  return [importHeaderText({ ...header, formatVersion: IMPORT_FORMAT }), note].concat(documents).join('');
}
