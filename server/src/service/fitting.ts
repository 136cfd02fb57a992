import { analyse, analysePod, type FitAnalysis, isFailure, objectsToFit, verdictOf } from '../analysis/analyse';
import { matchesOf } from '../analysis/classMatches';
import { samplesInView } from '../analysis/inventory/inventories';
import { fixedInventory, type InventoryInUse } from '../analysis/inventory/ownInventory';
import { type InventorySource, inventorySources } from '../analysis/inventory/sources';
import { subjectOf } from '../analysis/subject/subjects';
import { type Unchecked, uncheckedOf } from '../analysis/unchecked';
import { Unknown } from '../analysis/unknown';
import { compare } from '../base/collections';
import type { Sample } from '../devices/samples';
import type { FileContext } from '../features/provider';
import type { ImportHeader } from '../manifest/importHeader';
import { isObserved, type KubeObject } from '../manifest/objects';
import type { Verdict } from '../scheduler/attempt';
import type { Requirement } from '../scheduler/filters/filter';
import { snapshotOf } from '../scheduler/snapshot';
import { tellMatches } from '../wording/classStory';
import { type Drawing, drawingOf } from '../wording/drawing';
import { blockedText } from '../wording/nodes';
import { plainText, prose, type Story } from '../wording/story';
import { reasonOf, tell } from '../wording/tell';
import { uncheckedText } from '../wording/unchecked';
import { doubtText } from '../wording/unknown';
import { HARDWARE, type Scope } from '../workspace/scope';
import { configDocument } from './configFile';

/** What `kubefit fit` says of one object. Lines start at 1. */
export interface FitResult {
  readonly line: number;
  readonly kind: string;
  readonly namespace: string | null;
  readonly name: string | null;
  readonly verdict: Verdict;
  readonly reason: string;
  readonly inventory: string | null;
  readonly inventorySource: InventoryInUse['source'] | null;
  readonly nodes: readonly string[];
  readonly copies: number | null;
  readonly wanted: number;
  readonly running: number;
  readonly allocation: readonly Readonly<Record<'claim' | 'request' | 'driver' | 'pool' | 'device', string>>[];
  readonly unchecked: readonly { readonly what: Unchecked['what']; readonly reason: string }[];
  readonly blocked: readonly {
    readonly reason: Requirement['kind'];
    readonly detail: string;
    readonly nodes: number;
  }[];
}

export interface FitOutcome {
  readonly isFailure: boolean;
  result(): FitResult;
  story(): Story;
}

export interface FitReport {
  readonly file: string;
  /** Every object of the file that has a verdict. Lines start at 0. */
  readonly entries: readonly {
    readonly kind: string;
    readonly name: string;
    readonly line: number;
    readonly verdict: Verdict;
  }[];
  /** The entry at or before the line that was asked about. */
  readonly shown?: {
    readonly index: number;
    readonly story: Story;
    readonly drawing?: Drawing;
  };
}

export interface InventorySummary extends Pick<InventoryInUse, 'name' | 'source'> {
  readonly nodes: number;
  readonly devices: number;
  readonly problem?: string;
  /** What it does not show of its cluster, such as `pods`. */
  readonly lacks: readonly string[];
  /** If it was imported. Of several files, the oldest. */
  readonly imported?: ImportHeader;
}

export interface InventoryChoices {
  /** The `.kubefit.yaml` that names the inventory, and so overrules an editor's setting. */
  readonly fixedBy?: string;
  readonly own: readonly InventorySource[];
  readonly samples: readonly Sample[];
}

export function inventoryChoices(scope: Scope): InventoryChoices {
  const configFile = scope.config.file === undefined ? undefined : scope.fileAt(scope.config.file);
  return {
    fixedBy: configFile && configDocument(configFile)?.root.get('inventory').isSet ? configFile.path : undefined,
    own: inventorySources(scope),
    samples: samplesInView(scope),
  };
}

/** The questions about fit that the front ends ask of one file. */
export class Fitting {
  constructor(private readonly context: FileContext) {}

  outcomes(): FitOutcome[] {
    const { file, scope } = this.context;
    return objectsToFit(file).flatMap((object) => {
      const analysis = analyse(object, scope);
      return analysis ? this.outcomeOf(analysis) : [];
    });
  }

  /**
   * Whether a cursor on this line takes the report away from the object that it shows. What describes the cluster does
   * not: the user edits that to see what becomes of the object.
   */
  takesReportAt(line: number, shown: { readonly kind: string; readonly path: string }): boolean {
    const { file } = this.context;
    const askers = this.fitted().filter(
      (one) => !isObserved(one) && (one.kind !== 'DeviceClass' || shown.kind === one.kind),
    );
    if (askers.length === 0) return false;
    if (file.path !== shown.path && !file.objects.some(({ kind }) => HARDWARE.includes(kind))) return true;
    const object = askers.findLast((one) => this.context.file.lineOf(one) <= line);
    const end = object && (file.startOf(object.document) ?? 0) + object.document.text.length;
    return end !== undefined && line <= file.lines.positionAt(end).line;
  }

  /** Where an object has got to after edits. If it has lost its name or kind, it is taken to be where it was. */
  lineNow({ kind, name, line }: Omit<FitReport['entries'][number], 'verdict'>): number {
    const lines = this.fitted()
      .filter((object) => object.kind === kind && (object.name ?? '') === name)
      .map((object) => this.context.file.lineOf(object));
    return lines.sort((a, b) => Math.abs(a - line) - Math.abs(b - line))[0] ?? line;
  }

  /** For one Pod of the file, whatever it asks for. */
  outcomeOfPod(pod: KubeObject): FitOutcome | undefined {
    const analysis = analysePod(pod, this.context.scope);
    return analysis && this.outcomeOf(analysis);
  }

  /** `focus` names a node to draw. */
  report(line: number, focus?: string): FitReport {
    const { file, scope } = this.context;
    const objects = this.fitted();
    const entries = objects.map((object) => {
      const [analysis, matches] = [analyse(object, scope), matchesOf(object, scope)];
      const verdict = analysis ? verdictOf(analysis) : matches ? tellMatches(matches).verdict : 'unknown';
      return { kind: object.kind, name: object.name ?? '', line: this.context.file.lineOf(object), verdict };
    });
    const object = this.nearest(objects, line);
    const [analysis, matches] = object ? [analyse(object, scope), matchesOf(object, scope)] : [];
    const story = analysis ? tell(analysis, scope) : matches && tellMatches(matches);
    const drawing = analysis && drawingOf(analysis, focus);
    return {
      file: scope.displayPath(file.path),
      entries,
      shown: object && story && { index: objects.indexOf(object), story, drawing },
    };
  }

  /** The inventory of the object at or before a line, or else the one that applies to the whole file. */
  inventoryAt(line: number): InventorySummary | undefined {
    const { scope } = this.context;
    const object = this.nearest(this.fitted(), line);
    const inUse = (object && (analyse(object, scope) ?? matchesOf(object, scope))?.inventory) ?? fixedInventory(scope);
    if (!inUse) return undefined;
    const { name, source, inventory, problem } = inUse;
    const nodes = inventory.slices.length === 0 ? inventory.nodes.length : snapshotOf(inventory).cluster.nodes.length;
    return {
      name,
      source,
      nodes,
      devices: inventory.devices.length,
      lacks: [...new Set([...inUse.notImported, ...(inUse.lacksPods ? ['pods'] : [])])],
      imported: inUse.imports.toSorted((a, b) => compare(a.time ?? '', b.time ?? ''))[0],
      problem: problem && plainText(prose(doubtText(problem))),
    };
  }

  private outcomeOf(analysis: FitAnalysis): FitOutcome {
    const [{ scope }, { object }] = [this.context, analysis.subject];
    const { subject, answer, inventory, running } = analysis;
    const fit = answer instanceof Unknown ? undefined : answer;
    const result = (copies = fit ? fit.copies().count : 0): FitResult => ({
      line: this.context.file.lineOf(object) + 1,
      kind: object.kind,
      namespace: scope.namespaceOf(object) ?? null,
      name: object.name ?? null,
      verdict: verdictOf(analysis),
      reason: plainText(prose(reasonOf(analysis))),
      inventory: inventory ? (inventory.source === 'sample' ? `sample:${inventory.name}` : inventory.name) : null,
      inventorySource: inventory?.source ?? null,
      nodes: fit?.nodes ?? [],
      copies: copies === null ? null : copies + (running?.settled ?? 0),
      wanted: subject.wanted,
      running: running?.count ?? 0,
      allocation: (fit?.allocation ?? []).map(({ claim, request, driver, pool, device }) => ({
        claim: claim.name,
        request,
        driver,
        pool,
        device,
      })),
      unchecked: uncheckedOf(analysis).map((one) => ({
        what: one.what,
        reason: plainText(prose(uncheckedText(one))),
      })),
      blocked: (fit?.blocked() ?? []).map((one) => ({
        reason: one.requirement.kind,
        detail: plainText(prose(blockedText(one))),
        nodes: one.nodes.length,
      })),
    });
    return { isFailure: isFailure(analysis) && subject.wanted > 0, result, story: () => tell(analysis, scope) };
  }

  private fitted(): KubeObject[] {
    const { file, scope } = this.context;
    return objectsToFit(file).filter((object) => subjectOf(object, scope) ?? matchesOf(object, scope));
  }

  private nearest(objects: readonly KubeObject[], line: number): KubeObject | undefined {
    return objects.findLast((object) => this.context.file.lineOf(object) <= line) ?? objects[0];
  }
}
