import type { FitReport, InventorySummary } from '../service/fitting';
import type { ReleaseInUse } from './protocol';

// What the VS Code client asks about fit and inventories. Lines start at 0.

export interface AtLine {
  readonly uri: string;
  readonly line: number;
}

/** Takes `ReportParams`. Gives a `ReportAnswer`, or null for an unknown file. */
export const FIT_REPORT = 'kubefit/fitReport';
export type { FitReport };

export interface ReportSubject extends AtLine {
  readonly kind: string;
  readonly name: string;
}

/** The place is the cursor's. */
export interface ReportParams extends AtLine {
  /** What the report is about so far. It stays so, unless the cursor is in another object that asks for a verdict. */
  readonly subject?: ReportSubject;
  /** The name of a node to draw. */
  readonly focus?: string;
}

export interface ReportAnswer extends FitReport {
  /** The file that it is about. */
  readonly uri: string;
}

/** Takes `AtLine`, and gives a `Status`, or null for a file with no Kubernetes objects. */
export const STATUS = 'kubefit/status';

export interface Status {
  readonly release: string;
  readonly releaseFrom: ReleaseInUse['from'];
  readonly files: number;
  readonly configFile?: string;
  readonly inventory?: InventorySummary;
}

/** Takes `{ uri }`, and gives `Choices`. */
export const INVENTORY_CHOICES = 'kubefit/inventoryChoices';

export interface Choices {
  /** The URI of the `.kubefit.yaml` that names the inventory, and so overrules the editor's setting. */
  readonly fixedBy?: string;
  /** `offers` names drivers and extended resources. */
  readonly own: readonly { readonly uris: readonly string[]; readonly offers: readonly string[] }[];
  readonly samples: readonly { readonly name: string; readonly title: string }[];
}

/** A notification with no content: any answer above may have changed. */
export const FIT_CHANGED = 'kubefit/fitChanged';

/** Gives the kubeconfig's `{ names, current }`. Like `IMPORT`, it runs kubectl, and fails with a message for the user. */
export const CONTEXTS = 'kubefit/contexts';

/** Takes `ImportParams`, and gives an `ImportResult`. Nothing is written if it is cancelled. */
export const IMPORT = 'kubefit/import';

/** A notification with `{ activity, share }`: what is being done, and how much is behind. */
export const IMPORT_STEP = 'kubefit/importStep';

/** A notification with `{ text }`: a piece of what kubectl or its login plugin says to the user. */
export const IMPORT_PROMPT = 'kubefit/importPrompt';

/** The `data` of the error with which `IMPORT` fails. */
export interface ImportFailure {
  readonly needsLogin: boolean;
}

export interface ImportParams {
  /** The file to write. */
  readonly uri: string;
  readonly context?: string;
}

export interface ImportResult {
  readonly summary: string;
  readonly warnings: readonly string[];
}
