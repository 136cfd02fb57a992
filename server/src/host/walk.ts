import { existsSync, readdirSync, realpathSync, statSync, type Dirent } from 'node:fs';
import { compare } from '../base/collections';
import { baseName, folderOf, foldersAbove, isWithin } from '../base/paths';
import { figure } from '../base/words';
import type { Search } from '../workspace/host';
import { decode } from './encoding';
import { errorCode } from './errors';
import { GitView } from './git/gitView';
import { corePath } from './paths';
import { readBytes } from './read';

const NEVER_ENTERED = new Set(['.git', 'node_modules']);
/** Emacs marks a file that is being edited with a link named `.#FILE`, which leads nowhere. */
const MANIFEST_NAME = /^(?!\.#).*\.(ya?ml|json)$|^Kustomization$/is;
const JINJA_SUFFIX = /\.(j2|jinja2?)$/i;
const SNIFFED_BYTES = 65_536;
const MAX_SEARCHED_FOLDERS = 50_000;

function headOf(path: string): string | undefined {
  try {
    return decode(readBytes(path, SNIFFED_BYTES));
  } catch {
    // Whoever reads the file reports why that fails.
    return undefined;
  }
}

/** Repositories hold JSON data sets of any size, which are not worth reading whole. */
function isLargeForeignJson(path: string): boolean {
  if (!path.endsWith('.json') || headOf(path)?.replaceAll('\0', '').includes('apiVersion') !== false) return false;
  return statSync(path).size > SNIFFED_BYTES;
}

/** Jinja makes scripts and settings too, so a template that is not named like a manifest must start like one. */
function isManifestTemplate(path: string): boolean {
  if (!JINJA_SUFFIX.test(path)) return false;
  if (MANIFEST_NAME.test(baseName(path).replace(JINJA_SUFFIX, ''))) return true;
  return /^(apiVersion|kind):/.test(/^(?![#\s]|---|\{[%#]).+/m.exec(headOf(path) ?? '')?.[0] ?? '');
}

function isGoVendor(folder: string): boolean {
  return folder.endsWith('/vendor') && ['modules.txt', '../go.mod'].some((mark) => existsSync(`${folder}/${mark}`));
}

/** Whether a walk from `root` would come to `path`, or enter it. */
export function isListed(root: string, path: string, isFolder: boolean): boolean {
  if (!isFolder && !MANIFEST_NAME.test(baseName(path)) && !isManifestTemplate(path)) return false;
  if (path === root) return true;
  let view = GitView.of(root);
  const steps = [path, ...foldersAbove(path)].filter((step) => step.length > root.length);
  for (const step of steps.reverse()) {
    if (NEVER_ENTERED.has(baseName(step)) || isGoVendor(step)) return false;
    if (view.leavesOut(step, isFolder || step !== path)) return false;
    if (step !== path) view = view.enter(step);
  }
  return true;
}

/** Follows links to folders when they lead out of the tree, and once. */
class Links {
  private readonly entered = new Set<string>();

  constructor(
    root: string,
    private readonly warn: (message: string) => void,
  ) {
    this.entered.add(corePath(realpathSync(root)));
  }

  kindOf(link: string): 'file' | 'folder' | undefined {
    try {
      if (!statSync(link).isDirectory()) return 'file';
      const target = corePath(realpathSync(link));
      if (isWithin(corePath(realpathSync(folderOf(link) ?? link)), target))
        return void this.warn(`${link}: not followed, because the link leads back to a folder above it.`);
      if ([target, ...foldersAbove(target)].some((folder) => this.entered.has(folder))) return undefined;
      this.entered.add(target);
      return 'folder';
    } catch (error) {
      // Behind a closed door there may be a folder of manifests.
      return errorCode(error) === 'EACCES' ? 'folder' : 'file';
    }
  }
}

interface Pending {
  readonly path: string;
  readonly entry?: Dirent;
  readonly depth: number;
  /** Of the folder that holds it. */
  readonly view?: GitView;
}

/** See `Host.listFiles`. */
export function* walk(root: string, search: Search | undefined, warn: (message: string) => void): Generator<string> {
  const links = new Links(root, warn);
  const pending: Pending[] = [{ path: root, depth: 0 }];
  let folders = 0;
  for (let next = pending.pop(); next; next = pending.pop()) {
    const { path, entry, depth, view } = next;
    const kind = entry?.isSymbolicLink() ? links.kindOf(path) : entry?.isDirectory() === false ? 'file' : 'folder';
    if (
      kind === 'file' &&
      (search?.anyName ||
        (MANIFEST_NAME.test(baseName(path)) ? !isLargeForeignJson(path) : !search && isManifestTemplate(path)))
    )
      yield path;
    if (kind !== 'folder' || (search ? depth >= search.depth : entry && isGoVendor(path))) continue;
    if (search && ++folders > MAX_SEARCHED_FOLDERS)
      throw new Error(`it would search more than ${figure(MAX_SEARCHED_FOLDERS)} folders`);

    let entries: Dirent[];
    try {
      entries = readdirSync(path, { withFileTypes: true });
    } catch {
      yield path;
      continue;
    }
    const holds = (wanted: string): boolean => entries.some(({ name }) => name === wanted);
    const inner = search ? undefined : (view?.enter(path, holds) ?? GitView.of(path));
    for (const child of entries.sort((a, b) => compare(b.name, a.name))) {
      const { name } = child;
      const isWanted = search?.anyName || !child.isFile() || MANIFEST_NAME.test(name) || JINJA_SUFFIX.test(name);
      if (NEVER_ENTERED.has(name) || !isWanted) continue;
      const below = path.endsWith('/') ? path + name : `${path}/${name}`;
      if (!inner?.leavesOut(below, child.isDirectory()))
        pending.push({ path: below, entry: child, depth: depth + 1, view: inner });
    }
  }
}
