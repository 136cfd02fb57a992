import { posix, win32 } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { fromWindowsPath } from '../base/paths';
import { RENDERED_SCHEME } from './renderProtocol';

const ON_WINDOWS = process.platform === 'win32';

/** Whether it names a release's output, whose text is the server's to give. */
export function isRendered(uri: string): boolean {
  return uri.startsWith(`${RENDERED_SCHEME}:`);
}

/** Text without a file, such as an untitled one, gets a name with no slash: it stands alone. */
export function pathOf(uri: string, windows = ON_WINDOWS): string {
  try {
    if (isRendered(uri)) return pathOf(uri.replace(RENDERED_SCHEME, 'file'), windows);
    if (!windows) return posix.resolve(fileURLToPath(uri, { windows }));
    // Some clients write a server's name as the start of the path.
    return fromWindowsPath(win32.resolve(fileURLToPath(uri.replace(/^file:\/{4,}/, 'file://'), { windows })));
  } catch {
    return encodeURIComponent(uri);
  }
}

export function uriOf(path: string, windows = ON_WINDOWS): string {
  if (!path.includes('/')) return decodeURIComponent(path);
  // Node knows a network path only by its backslashes.
  return pathToFileURL(windows ? win32.normalize(path) : path, { windows }).href;
}
