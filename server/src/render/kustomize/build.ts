import { foldersAbove, folderOf, isWithin, relativePath, resolvePath } from '../../base/paths';
import { code } from '../../base/words';
import type { ManifestDocument } from '../../manifest/document';
import {
  documentsOfPatch,
  type Kustomization,
  KUSTOMIZATION_NAMES,
  readKustomization,
} from '../../workspace/kustomize/kustomization';
import { fieldsBelow, Passage, rootOf, type Written } from '../passage';
import type { Job } from '../programs';
import { type Failure, Skipped } from '../renderer';
import type { Sources } from '../sources';

// Kustomize fetches whatever a field names if that reads as a URL, and has no switch against it. So every such field
// is found here, in any case of letters as Kustomize reads them, and a build with one never starts.

const NAMES_RESOURCES = /^(resources|bases|components)$/i;
const NAMES_CONFIGURATIONS = /^(transformers|generators|validators)$/i;
const NAMES_FILES = /^(paths?|files|envs?|crds|configurations|patches|patchesStrategicMerge|targetFilePath)$/i;
const HOLDS_USER_KEYS = /^(pairs|commonLabels|commonAnnotations|annotations)$/i;
const REMOTE = /^\s*([a-z][a-z\d+.-]+:|[\w.-]+@[\w.-]+[:/]|(github\.com|gitlab\.com|bitbucket\.org)[/:])/i;
/** With other fields, a folder of transformers could rewrite them into ones that were never looked at. */
const ONLY_GATHERS = /^(apiVersion|kind|metadata|resources|bases|namePrefix|nameSuffix)$/i;

/** A kustomization as one build uses it. */
export interface Step {
  readonly kustomization: Kustomization;
  readonly passage: Passage;
  /** Those of its own resource files. */
  readonly resources: readonly Passage[];
  readonly included: readonly Step[];
  readonly patches: readonly { readonly named: Written; readonly passages: readonly Passage[] }[];
  /** Of its builtin transformers and generators. */
  readonly configurations: readonly Passage[];
}

/** All that a build reads. */
export class Build {
  /** Each after those that it includes, and the release's own last. */
  readonly steps: Step[] = [];
  readonly files = new Set<string>();
  readonly failures: Failure[] = [];
  skipped: Skipped | undefined;
  private readonly visited = new Map<string, Step | undefined>();

  constructor(
    private readonly folder: string,
    readonly sources: Sources,
  ) {
    if (!this.visit(folder, false)) this.skip('its kustomization is empty or cannot be read');
  }

  /** The folder that the temporary copy stands for. */
  get root(): string {
    const paths = [...this.files];
    const holdsAll = (folder: string): boolean => paths.every((path) => isWithin(path, folder));
    return [this.folder, ...foldersAbove(this.folder)].find(holdsAll) ?? this.folder;
  }

  job(sources = this.sources): Job {
    const { root } = this;
    const copyOf = (path: string): string => `files/${relativePath(root, path)}`;
    return {
      program: 'kustomize',
      // As Flux builds. The copy holds only what the kustomizations name.
      args: ['--load-restrictor=LoadRestrictionsNone', `./${copyOf(this.folder)}`],
      files: new Map(
        [...this.files].filter((path) => isWithin(path, root)).map((path) => [copyOf(path), sources.contentOf(path)]),
      ),
    };
  }

  private skip(reason: string): void {
    this.skipped ??= new Skipped(reason);
  }

  private passagesIn(path: string): Passage[] {
    return this.sources.kindOf(path) === 'file' ? Passage.allIn(this.sources.fileAt(path)) : [];
  }

  private passageOf(document: ManifestDocument): Passage[] {
    const file = this.sources.fileAt(document.file);
    return file ? [new Passage(file, document)] : [];
  }

  private visit(folder: string, holdsConfigurations: boolean, configurations: Passage[] = []): Step | undefined {
    const key = `${folder} ${holdsConfigurations}`;
    if (this.visited.has(key)) return this.visited.get(key);
    this.visited.set(key, undefined);
    const read = (path: string): ManifestDocument[] => this.passagesIn(path).map(({ document }) => document);
    const own = KUSTOMIZATION_NAMES.map((name) => resolvePath(folder, name)).filter((path) =>
      this.sources.fileAt(path),
    );
    for (const path of own) this.files.add(path);
    const kustomization = readKustomization(folder, read);
    const passages = own.flatMap((path) => this.passagesIn(path));
    const [passage] = passages;
    if (!kustomization || !passage) return undefined;

    const keys = passage.root.entries().map(([name]) => name);
    if (keys.some((name) => /^helmChart/i.test(name))) this.skip('it has `helmCharts`, which Kustomize would download');
    if (holdsConfigurations && !keys.every((name) => ONLY_GATHERS.test(name)))
      this.skip('a kustomization changes its transformers');
    const parts = { resources: [] as Passage[], included: [] as Step[], configurations };
    for (const each of passages) this.follow(each, folder, parts, holdsConfigurations);
    if (holdsConfigurations) return undefined;
    for (const configuration of configurations) this.followConfiguration(configuration, folder, parts);

    const patches = kustomization.patches.flatMap((patch) =>
      this.passageOf(patch.document).map((holder) => ({
        named: { passage: holder, field: patch.field },
        passages: documentsOfPatch(patch, read).flatMap((document) => this.passageOf(document)),
      })),
    );
    const step = { kustomization, passage, patches, ...parts };
    this.visited.set(key, step);
    this.steps.push(step);
    return step;
  }

  private followConfiguration(passage: Passage, folder: string, parts: Parts): void {
    const kind = passage.root.get('kind').string ?? 'a plugin';
    if (passage.root.get('apiVersion').string !== 'builtin' || kind.startsWith('HelmChart'))
      this.skip(`it would run ${code(kind)}, which is not built into Kustomize`);
    else this.follow(passage, folder, parts, false);
  }

  /** Takes in each file that a kustomization or a configuration names. */
  private follow(passage: Passage, folder: string, parts: Parts, holdsConfigurations: boolean): void {
    const { document } = passage;
    const problem = document.problems.find(({ kind }) => kind !== 'duplicate-key');
    if (problem) return void this.failures.push({ ...passage.locate(problem), message: problem.message, via: [] });
    if (document.partial) return this.skip('its kustomization is a template');
    for (const field of fieldsBelow(passage.root)) {
      const holder = typeof field.key === 'number' ? field.parent : field;
      const [key, text] = [`${holder?.key}`, field.children().length > 0 ? undefined : passage.textOf(field)];
      if (!text || HOLDS_USER_KEYS.test(`${holder?.parent?.key}`)) continue;
      const isListed = holder?.path.length === 1;
      const namesResource = isListed && NAMES_RESOURCES.test(key);
      const namesConfiguration = (isListed && NAMES_CONFIGURATIONS.test(key)) || (namesResource && holdsConfigurations);
      if (!namesResource && !namesConfiguration && !NAMES_FILES.test(key)) continue;
      const inline = namesResource ? [] : passage.within(field).filter(({ root }) => root.children().length > 0);
      const name = /^files$/i.test(key) ? text.replace(/^[^=]*=/, '') : text;
      if ([name, text].some((one) => REMOTE.test(one) && (inline.length === 0 || /^\s*\S*:\/\//.test(one))))
        this.skip(`it would download ${code(name)}`);
      else if (inline.length > 0) parts.configurations.push(...(namesConfiguration ? inline : []));
      else
        this.take(
          { passage, field },
          resolvePath(folder, name),
          parts,
          namesConfiguration ? 'configuration' : namesResource ? 'resource' : 'file',
        );
    }
  }

  private take(
    { passage, field }: Written,
    path: string,
    parts: Parts,
    role: 'configuration' | 'resource' | 'file',
  ): void {
    const kind = this.sources.kindOf(path);
    const text = passage.textOf(field) ?? '';
    if (kind === 'file') {
      this.files.add(path);
      if (role !== 'file') parts[role === 'resource' ? 'resources' : 'configurations'].push(...this.passagesIn(path));
    } else if (role === 'file') return;
    else if (kind === 'folder') {
      const step = role === 'resource' ? this.visit(path, false) : this.visit(path, true, parts.configurations);
      if (step) parts.included.push(step);
      else if (![...this.files].some((file) => folderOf(file) === path))
        this.failures.push({
          ...passage.locateField(field.path),
          message: `${code(text)} holds no kustomization`,
          via: [],
        });
    } else if (field.isUnknown) this.skip(`${code(text)} is filled in later`);
    else if (/^[\w-]+(\.[\w-]+)+\/|\.git\b|\?(ref|version)=/.test(text)) this.skip(`it would download ${code(text)}`);
    else this.failures.push({ ...passage.locateField(field.path), message: `${code(text)} does not exist`, via: [] });
  }
}

interface Parts {
  readonly resources: Passage[];
  readonly included: Step[];
  readonly configurations: Passage[];
}

/** The objects of a resource or a patch, which may be a `List`. */
export function objectsIn(passage: Passage): Written[] {
  const isList = passage.root.get('kind').string?.endsWith('List') && passage.root.has('items');
  return isList
    ? passage.root
        .get('items')
        .items()
        .map((field) => ({ passage, field }))
    : [rootOf(passage)];
}
