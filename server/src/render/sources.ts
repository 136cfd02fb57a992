import { cached } from '../base/collections';
import { isWithin } from '../base/paths';
import { applyTextEdits, type TextEdit } from '../manifest/edit/edit';
import { ManifestFile } from '../manifest/file';
import type { Workspace } from '../workspace/workspace';

/** By path. */
export type SourceEdits = ReadonlyMap<string, readonly TextEdit[]>;

/** The files of one render, as they were when it first read them, unsaved text included. */
export class Sources {
  private readonly files = new Map<string, ManifestFile | undefined>();
  /** What was copied, or only looked for. */
  private readonly unread = new Set<string>();
  private readonly listings = new Map<string, readonly string[]>();

  constructor(
    private readonly workspace: Workspace,
    private readonly base?: { readonly sources: Sources; readonly edits: SourceEdits },
  ) {}

  /** The same files with some edits tried out. */
  with(edits: SourceEdits): Sources {
    return new Sources(this.workspace, { sources: this, edits });
  }

  fileAt(path: string): ManifestFile | undefined {
    if (!this.files.has(path)) this.files.set(path, this.read(path));
    return this.files.get(path);
  }

  /** YAML goes as the text that Kubefit reads. Other files are copied, unless the editor has another text for them. */
  contentOf(path: string): string | { copyOf: string } {
    this.unread.add(path);
    const isHeld = /\.ya?ml$/.test(path) || this.base?.edits.has(path) || this.workspace.files.peek(path) !== undefined;
    const file = isHeld ? this.fileAt(path) : undefined;
    return file && !file.unreadable ? file.text : { copyOf: path };
  }

  unpacked(path: string): string | undefined {
    return this.workspace.host.readGzipped?.(path);
  }

  kindOf(path: string): 'file' | 'folder' | undefined {
    this.unread.add(path);
    return this.workspace.files.peek(path) ? 'file' : this.workspace.host.kindOf(path);
  }

  /** Every file, whatever its name and whatever git says, up to one more than `most`. */
  filesBelow(folder: string, most: number): readonly string[] {
    if (this.base) return this.base.sources.filesBelow(folder, most);
    return cached(this.listings, folder, () => {
      const paths: string[] = [];
      for (const path of this.workspace.host.listFiles(folder, { depth: Infinity, anyName: true }))
        if (paths.push(path) > most) break;
      return paths;
    });
  }

  /** Whether a change to this file or folder could change the render. */
  covers(path: string): boolean {
    return (
      this.files.has(path) ||
      this.unread.has(path) ||
      [...this.listings.keys()].some((folder) => isWithin(path, folder))
    );
  }

  /** Whether a file or folder that has been touched now differs from what was rendered. */
  isChangedAt(path: string): boolean {
    if (this.files.has(path)) return this.files.get(path)?.text !== this.read(path)?.text;
    return this.covers(path) || [...this.files.keys(), ...this.listings.keys()].some((own) => isWithin(own, path));
  }

  private read(path: string): ManifestFile | undefined {
    if (!this.base) return this.workspace.files.glance(path);
    const [file, edits] = [this.base.sources.fileAt(path), this.base.edits.get(path)];
    return file && edits ? new ManifestFile(path, applyTextEdits(file.text, edits), file) : file;
  }
}
