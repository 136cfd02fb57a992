import { isatty } from 'node:tty';
import { capitalised } from '../base/words';
import {
  CRD_PARTS,
  DEFAULT_CRD_FILE,
  type Imported,
  ImportError,
  importCluster,
  saveImport,
} from '../host/clusterImport';
import { kubectl } from '../host/kubectl';
import { DEFAULT_IMPORT_FILE } from '../manifest/importHeader';
import { UsageError, type Options } from './options';
import { print, printNote, printPrompt, printVerbatim, showStatus } from './terminal';

/** Lists a cluster into memory, with progress and any login prompt on the terminal. Throws a `UsageError`. */
export async function listCluster(context: string | undefined, crds = false): Promise<Imported> {
  const run = kubectl({ onPrompt: printPrompt, isInteractive: isatty(0) });
  try {
    return await importCluster(
      run,
      context,
      (activity) => showStatus(capitalised(activity)),
      crds ? CRD_PARTS : undefined,
    );
  } catch (error) {
    throw asUsageError(error);
  } finally {
    showStatus('');
  }
}

function asUsageError(error: unknown): unknown {
  return error instanceof ImportError ? new UsageError(error.message) : error;
}

export async function importCommand(options: Options): Promise<number> {
  const { context, crds, out = crds ? DEFAULT_CRD_FILE : DEFAULT_IMPORT_FILE, paths } = options;
  if (paths.length > 0) throw new UsageError('`kubefit import` takes no paths. Name the file to write with --out.');
  if (context === '' || out === '') throw new UsageError(`--${out === '' ? 'out' : 'context'} needs a value.`);
  try {
    const imported = await listCluster(context, crds);
    for (const warning of imported.warnings) printNote(`kubefit: ${warning}`);
    if (out === '-') printVerbatim(imported.text);
    else {
      await saveImport(out, imported);
      print(`Saved ${out} (${imported.summary}).`);
      print(
        crds
          ? `Custom resources are now checked against it. If git ignores it, put \`crds: [${out}]\` in .kubefit.yaml.`
          : `To judge every manifest on it, put \`inventory: [${out}]\` in .kubefit.yaml, or pass --inventory.`,
      );
    }
    return 0;
  } catch (error) {
    throw asUsageError(error);
  }
}
