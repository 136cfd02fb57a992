import { formatPath } from '../../../kube/value';
import { isJsonPatch } from '../../../manifest/jsonPatch';
import type { KubeObject } from '../../../manifest/objects';
import type { Amendment } from '../../../workspace/kustomize/amendments';
import type { Builds } from '../../../workspace/kustomize/builds';
import type { Written } from '../../../workspace/kustomize/kustomization';
import { readingsOf } from '../../../workspace/kustomize/patchViews';
import { buildsWith, partsWith } from '../../../workspace/kustomize/together';
import { changesIdentity, fieldsAt, touchesOf } from '../../../workspace/kustomize/touches';
import type { Scope } from '../../../workspace/scope';
import { type Mention, mentionsIn } from './mentions';

/** Finds what a rename would change in the output of a kustomization, other than the name. */
export class OverlayCheck {
  private readonly builds: Builds;
  private readonly name: string;
  /** The objects whose own name changes. */
  private readonly renamed: readonly KubeObject[];

  constructor(
    private readonly mentions: readonly [Mention, ...Mention[]],
    private readonly newName: string,
    private readonly scope: Scope,
  ) {
    this.builds = scope.kustomizations.buildsAround(scope.file);
    this.name = mentions[0].name;
    const isObjectName = ({ role, directory }: Mention): boolean =>
      role === 'declaration' && directory.sort.group !== undefined;
    this.renamed = mentions.filter(isObjectName).map(({ object }) => object);
  }

  /** A sentence that names the first such thing. */
  obstacle(): string | undefined {
    const { builds, scope } = this;
    const hosts = new Set(this.mentions.flatMap(({ object }) => [...buildsWith(object.document, scope)]));
    for (const owner of builds.graph.below(hosts)) {
      for (const amendment of builds.amendmentsBy(owner)) {
        const problem = this.inSelection(amendment) ?? this.inReplacement(amendment) ?? this.inUnreadPatch(amendment);
        if (problem) return `In ${scope.displayPath(amendment.selection.document.file)}, ${problem}.`;
      }
      const plugin = owner.opaque.find(({ document }) => document.text.includes(this.name));
      if (plugin)
        return `In ${scope.displayPath(plugin.document.file)}, a transformer that cannot be read may use the name.`;
    }
    return undefined;
  }

  private isRenamed({ document, field }: Written): boolean {
    const path = formatPath(field.path);
    return this.mentions.some((each) => each.object.document === document && formatPath(each.field.path) === path);
  }

  /** It must select the same objects afterwards. */
  private inSelection(amendment: Amendment): string | undefined {
    const { builds, name, newName, renamed } = this;
    const { selection } = amendment;
    const selected = builds.objectsOf(amendment);
    if (selected.some((each) => renamed.includes(each)) && touchesOf(amendment).some(changesIdentity))
      return 'the object is given another name';
    const follows = this.isRenamed({ document: selection.document, field: selection.nameField });
    if (!follows) {
      const differs = (object: KubeObject): boolean =>
        builds.match(amendment, object) !== builds.match(amendment, { ...object, name: newName });
      return renamed.some(differs)
        ? `the target "${selection.name ?? ''}" would select only one of the two names`
        : undefined;
    }
    const after = { ...amendment, selection: { ...selection, name: selection.name?.replace(name, () => newName) } };
    const other = [...selected, ...builds.objectsOf(after)].find((each) => !renamed.includes(each));
    return (
      other && `one target would have to select the ${other.kind} "${other.name ?? ''}" and the renamed object apart`
    );
  }

  private inReplacement(amendment: Amendment): string | undefined {
    if (amendment.form !== 'replace') return undefined;
    const { builds, scope, name, newName } = this;
    const { sort } = this.mentions[0].directory;
    for (const part of builds.objectsOf(amendment).flatMap((each) => partsWith(each, scope))) {
      for (const touch of touchesOf(amendment)) {
        // The value in `[name=data]` is a pattern that need only match a part of the name.
        for (const [i, step] of touch.path.entries()) {
          if (typeof step !== 'object' || step.key === undefined || step.value === undefined) continue;
          const pattern = step.value === name && this.isRenamed(touch) ? newName : step.value;
          for (const field of fieldsAt(part.root, { path: [...touch.path.slice(0, i), {}, step.key] })) {
            const [before, isRenamed] = [field.string ?? '', this.isRenamed({ document: part.document, field })];
            const isPattern = isRenamed && /[^\w.-]/.test(pattern);
            if (isPattern || before.includes(step.value) !== (isRenamed ? newName : before).includes(pattern))
              return `"[${step.key}=${step.value}]" would then match other items`;
          }
        }
        const written = fieldsAt(part.root, touch).map(({ path }) => formatPath(path));
        const isOfSort = ({ field, directory }: Mention): boolean =>
          directory.sort === sort && written.includes(formatPath(field.path));
        if (mentionsIn(part, scope).some(isOfSort) && this.mayCopyOldName(amendment))
          return `a replacement fills in the name of a ${sort.title} from a field that is not renamed`;
      }
    }
    return undefined;
  }

  private mayCopyOldName({ owner, selection }: Amendment): boolean {
    const replacement = formatPath(selection.field.path.slice(0, -3));
    const isItsSource = (each: Amendment): boolean =>
      each.form === 'copy' &&
      each.selection.document === selection.document &&
      formatPath(each.selection.field.path.slice(0, -1)) === replacement;
    const source = this.builds.amendmentsBy(owner).find(isItsSource);
    if (!source) return true;
    const [touch = { path: ['metadata', 'name'] }] = touchesOf(source);
    const values = this.builds
      .objectsOf(source)
      .flatMap((each) => partsWith(each, this.scope))
      .flatMap(({ document, root }) => fieldsAt(root, touch).map((field) => ({ document, field })));
    return (
      values.length === 0 ||
      values.some((each) => (each.field.string ?? this.name).includes(this.name) && !this.isRenamed(each))
    );
  }

  /** Where no object in view tells what a patch is for, a word in it cannot be told from a name. */
  private inUnreadPatch(amendment: Amendment): string | undefined {
    if (amendment.form !== 'operations' || this.builds.objectsOf(amendment).length > 0) return undefined;
    const { document, patch } = amendment;
    const holder = patch.file === undefined ? amendment.owner.document : document;
    const isUnread = isJsonPatch(document) && readingsOf(holder, this.scope).includes(document);
    const hasName = document.text.split(/[^\w.-]+/).includes(this.name);
    return isUnread && hasName
      ? `a patch has "${this.name}" in it, and the object that it is for is not in view`
      : undefined;
  }
}
