import { cached } from '../base/collections';
import { nearestRelease } from '../kube/releases';
import type { Release } from '../kube/releases/release';
import { importHeaderOf } from '../manifest/importHeader';
import type { Workspace } from '../workspace/workspace';

/** Reads the releases that imports record, and tells when one of them has changed. */
export class ImportedReleases {
  private readonly byPath = new Map<string, Release | undefined>();

  constructor(private readonly workspace: Workspace) {}

  /** Of the first of these files, or globs, that records one. A release that Kubefit lacks counts as the nearest. */
  among(patterns: readonly string[]): Release | undefined {
    // A file that is not there yet is noted too, so that its arrival is a change.
    for (const path of patterns.flatMap((pattern) => [pattern, ...this.workspace.files.matching(pattern)])) {
      const release = cached(this.byPath, path, () => this.read(path));
      if (release) return release;
    }
    return undefined;
  }

  hasChanged(path: string): boolean {
    return this.byPath.has(path) && this.byPath.get(path) !== this.read(path);
  }

  /** Only the header is parsed: the file may be large, and the first findings wait for this. */
  private read(path: string): Release | undefined {
    const { files, host } = this.workspace;
    try {
      const text = files.peek(path)?.text ?? host.readFile(path) ?? '';
      return nearestRelease(importHeaderOf(text)?.kubernetesVersion ?? '');
    } catch {
      // Whatever reads it as an inventory says why it cannot.
      return undefined;
    }
  }
}
