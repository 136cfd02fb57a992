// Builds overlays with the real Kustomize.
import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { parseAllDocuments } from 'yaml';
import { meaningOf } from './meaning';

/** `undefined` if Kustomize refuses the overlay. */
function build(folder: string): Promise<unknown[] | undefined> {
  return new Promise((resolve, reject) => {
    execFile('kustomize', ['build', folder], (error, output) => {
      if (error && typeof error.code !== 'number') reject(new Error(`kustomize did not run: ${error.message}`));
      else resolve(error ? undefined : parseAllDocuments(output).map((document) => document.toJS()));
    });
  });
}

/** What each overlay means, or `undefined` if it does not build. */
export async function meaningsOf(
  files: Record<string, string>,
  overlays: readonly string[],
): Promise<(string[] | undefined)[]> {
  const folder = await mkdtemp(join(tmpdir(), 'kubefit-overlays-'));
  try {
    for (const [path, text] of Object.entries(files)) {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), text);
    }
    const outputs = await Promise.all(overlays.map((overlay) => build(join(folder, overlay))));
    return outputs.map((objects) => objects && meaningOf(objects));
  } finally {
    await rm(folder, { recursive: true });
  }
}
