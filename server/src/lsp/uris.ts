import { fileURLToPath, pathToFileURL } from 'node:url';
import { corePath } from '../host/paths';

/** Text without a file, such as an untitled one, gets a name with no slash: it stands alone. */
export function pathOf(uri: string): string {
  try {
    return uri.startsWith('file:') ? corePath(fileURLToPath(uri)) : encodeURIComponent(uri);
  } catch {
    return encodeURIComponent(uri);
  }
}

export function uriOf(path: string): string {
  return path.includes('/') ? pathToFileURL(path).href : decodeURIComponent(path);
}
