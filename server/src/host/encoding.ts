import { isUtf8 } from 'node:buffer';

export interface Encoding {
  readonly name: 'utf8' | 'utf16le' | 'utf16be';
  readonly bom: boolean;
}

/** Windows PowerShell's `>` writes UTF-16. Without a mark, ASCII text shows it by its zero bytes. */
export function detectEncoding(bytes: Buffer): Encoding {
  const [first, second, third] = bytes;
  if (first === 0xff && second === 0xfe) return { name: 'utf16le', bom: true };
  if (first === 0xfe && second === 0xff) return { name: 'utf16be', bom: true };
  if (first && second === 0) return { name: 'utf16le', bom: false };
  if (first === 0 && second) return { name: 'utf16be', bom: false };
  return { name: 'utf8', bom: first === 0xef && second === 0xbb && third === 0xbf };
}

/** Without the byte order mark, as an editor shows it. Throws for a manifest that is not Unicode text. */
export function decode(bytes: Buffer): string {
  const { name, bom } = detectEncoding(bytes);
  const even = name === 'utf8' ? bytes : Buffer.from(bytes.subarray(0, bytes.length & ~1));
  const text = (name === 'utf16be' ? even.swap16() : even).toString(name === 'utf8' ? 'utf8' : 'utf16le');
  if (name === 'utf8' && !isUtf8(bytes) && text.includes('apiVersion')) {
    const line = text.slice(0, text.indexOf('\ufffd')).split('\n').length;
    throw new Error(`line ${line} is not UTF-8, and kubectl would refuse it. Save the file as UTF-8`);
  }
  return bom ? text.slice(1) : text;
}

export function encode(text: string, { name, bom }: Encoding): Buffer {
  const bytes = Buffer.from(bom ? `\ufeff${text}` : text, name === 'utf8' ? 'utf8' : 'utf16le');
  return name === 'utf16be' ? bytes.swap16() : bytes;
}
