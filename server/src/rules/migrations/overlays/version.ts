import { groupOf } from '../../../kube/apiSchemas';
import { POD_KINDS } from '../../../kube/podSpecs';
import type { Path } from '../../../kube/value';
import type { Edit } from '../../../manifest/edit/edit';
import type { KubeObject } from '../../../manifest/objects';
import { type Amendment, isPatchAmendment, type PatchAmendment } from '../../../workspace/kustomize/amendments';
import { literal, matchesPart, matchesVersion } from '../../../workspace/kustomize/selection';
import {
  changesIdentity,
  commonTouchesOf,
  relationOf,
  type Touch,
  touchesOf,
} from '../../../workspace/kustomize/touches';
import { successorOf } from '../conversions';
import { migration } from '../migration';
import { Edited } from './edited';
import { followFields } from './fields';
import type { Following } from './following';
import { doubtGitOps } from './gitOps';
import { followMerge, followOperations } from './patches';

/** More objects than this are not migrated in one step for the sake of a patch that they share. */
const MOST_TOGETHER = 100;
/** The versions of workloads that Kustomize has a schema for. In any other it replaces lists, and does not merge them. */
const KNOWN_TO_KUSTOMIZE = ['apps/v1', 'batch/v1', 'batch/v1beta1'];
const POD_LABELS = ['spec', 'template', 'metadata', 'labels'];

/** Takes a resource to another version, with its patches, and with every other resource that those are for. */
export class VersionChange {
  private readonly from: string;
  private readonly objects = new Map<KubeObject, Edited>();
  private readonly widened = new Set<Amendment>();

  constructor(
    private readonly first: KubeObject,
    private readonly to: string,
    private readonly following: Following,
  ) {
    this.from = first.apiVersion;
  }

  /** `edits` are those of the first object, if they are made anyway. */
  follow(edits?: readonly Edit[]): void {
    if (edits) this.objects.set(this.first, new Edited(this.first, edits));
    else this.include(this.first);
    const { builds } = this.following;
    for (const base of this.objects.values()) {
      const amendments = builds.amendmentsOf(base.object);
      for (const amendment of amendments) if (this.followAmendment(amendment, base)) this.includeOthers(amendment);
      this.doubtBuild(base, amendments);
    }
  }

  private include(object: KubeObject): void {
    const { following } = this;
    // The finding on each object that shares a patch comes here for all the others.
    const { rewrite, edited } = following.scope.memoFor(object, `migration to ${this.to}`, () => {
      const rewrite = migration(
        object,
        this.to,
        successorOf(this.from, object.kind, following.scope.target).convert,
        following.scope.of(object),
      );
      return { rewrite, edited: new Edited(object, rewrite.edits) };
    });
    if (rewrite.blockedBy !== undefined)
      return following.doubt(object, `is not migrated with it, because ${rewrite.blockedBy}`);
    for (const loss of rewrite.losses) following.doubts.add(loss);
    following.add(object.document, rewrite.edits);
    doubtGitOps(edited, this.to, following);
    this.objects.set(object, edited);
  }

  /** An amendment that is edited no longer suits the other objects that it is for, unless they come along. */
  private includeOthers(edited: Amendment): void {
    const { following, from } = this;
    const { builds } = following;
    if (this.widened.has(edited)) return;
    this.widened.add(edited);
    for (const amendment of isPatchAmendment(edited) ? builds.usesOf(edited.document) : [edited]) {
      const { selection } = amendment;
      const objects = builds.objectsOf(amendment);
      const isOpen = literal(selection, selection.name) === undefined && this.hasRemoteBase(amendment);
      if (objects.length === 0 || isOpen)
        following.doubt(selection, 'may also apply it to an object that is not in view');
      for (const object of objects.filter((each) => !this.objects.has(each))) {
        const wasMatched = matchesVersion(selection, object.apiVersion);
        // One of a third version is selected as soon as it is migrated too, which may be in the same run.
        const isAlike = wasMatched && object.apiVersion === from && object.kind === this.first.kind;
        if (isAlike && this.objects.size < MOST_TOGETHER) this.include(object);
        else
          following.doubt(
            selection,
            `${wasMatched ? 'also selects' : 'may then also select'} the ${object.kind} ${object.name ?? ''}`.trimEnd(),
          );
      }
    }
  }

  private hasRemoteBase({ owner }: Amendment): boolean {
    const isOutOfView = ({ document, resources }: Amendment['owner']): boolean =>
      document.root.has('helmCharts') || resources.some(({ path }) => path === undefined);
    return this.following.builds.listersFor(owner).some(isOutOfView);
  }

  /** True if it is edited in a way that holds only for the new version. */
  private followAmendment(amendment: Amendment, base: Edited): boolean {
    const { following, from, to } = this;
    const { selection } = amendment;
    if (!matchesVersion(selection, from)) {
      // With no target, a patch that matches nothing stops the build, which the migration mends.
      const isOwnHead = isPatchAmendment(amendment) && !amendment.patch.target;
      if (matchesVersion(selection, to) && !isOwnHead)
        following.doubt(selection, `selects only ${to}, and then starts to apply`);
      return false;
    }
    const isReselected = !matchesVersion(selection, to) && this.reselect(amendment);
    if (!isPatchAmendment(amendment)) {
      followFields(amendment, base, following, () => following.builds.objectsOf(amendment).length > 1);
      return isReselected;
    }
    const isReshaped = (amendment.form === 'merge' ? followMerge : followOperations)(amendment, base, following);
    if (amendment.form === 'merge') {
      this.doubtLists(amendment);
      const version = amendment.document.root.get('apiVersion');
      if (version.string === from) following.add(amendment.document, [{ op: 'set', path: version.path, value: to }]);
    }
    if (isReshaped && following.builds.match(amendment, base.object) === 'maybe')
      following.doubt(selection, 'has a target that may or may not select it');
    return isReselected || isReshaped;
  }

  /** Makes a selection name the new version. */
  private reselect({ selection }: Amendment): boolean {
    const { field, document } = selection;
    const parts = { group: groupOf(this.to), version: this.to.replace(/.*\//, '') };
    if (field.has('apiVersion') && !selection.isPattern)
      this.following.add(document, [{ op: 'set', path: field.get('apiVersion').path, value: this.to }]);
    else {
      for (const [part, value] of Object.entries(parts) as ['group' | 'version', string][]) {
        if (matchesPart(selection, part, value)) continue;
        if (literal(selection, selection[part]) === undefined)
          this.following.doubt(selection, `selects its ${part} by a pattern`);
        else this.following.add(document, [{ op: 'set', path: field.get(part).path, value }]);
      }
    }
    return true;
  }

  private doubtLists(amendment: PatchAmendment): void {
    const lists = touchesOf(amendment).filter(({ path }) => path.some((step) => typeof step === 'object'));
    const gainsSchema =
      POD_KINDS.includes(this.first.kind) &&
      KNOWN_TO_KUSTOMIZE.includes(this.from) !== KNOWN_TO_KUSTOMIZE.includes(this.to);
    const hasOwnSchema = this.following.builds.graph.all.some(({ document }) => document.root.has('openapi'));
    if (lists.some(({ path }) => gainsSchema || hasOwnSchema || path[0] === 'metadata'))
      this.following.doubt(
        amendment,
        'has a patch whose lists Kustomize may merge in one version and replace in the other',
      );
  }

  /** What no edit of an overlay can make up for. */
  private doubtBuild(base: Edited, amendments: readonly Amendment[]): void {
    const { following, from, to } = this;
    const reaches = following.builds.reachesOf(base.object.document.file);
    const own = amendments.filter(({ selection }) => matchesVersion(selection, from));
    const touches = [...own.flatMap(touchesOf), ...reaches.flatMap(commonTouchesOf)];
    for (const touch of touches)
      if (changesIdentity(touch) || meetsDefaults(touch, base)) following.cannotFollow(touch);
    for (const amendment of own.filter(isPatchAmendment))
      if (
        amendment.patch.field.parent
          ?.get('options')
          .children()
          .some(({ boolean }) => boolean)
      )
        following.doubt(amendment.patch, 'lets a patch change its name or kind');
    for (const reach of reaches) {
      for (const plugin of reach.acting.flatMap(({ opaque }) => opaque))
        following.doubt(plugin, 'has a transformer that cannot be read');
      const labels =
        groupOf(from) !== groupOf(to) &&
        base.object.kind !== 'Ingress' &&
        reach.labels.find(({ inSelectors }) => inSelectors);
      if (labels) following.doubt(labels, 'adds labels to selectors, which Kustomize finds by API group');
    }
  }
}

/** A default that is written out, or a field that is dropped, suits the base, and may not suit what a patch makes of it. */
function meetsDefaults(touch: Touch, { edits, before }: Edited): boolean {
  const relation = (path: Path): ReturnType<typeof relationOf> => relationOf(touch, path, before.value);
  return edits.some((edit) => {
    if ((edit.op !== 'set' && edit.op !== 'remove') || edit.path[0] === 'apiVersion') return false;
    if (edit.path.some((step) => typeof step === 'number')) return false;
    if (edit.op === 'remove') return relation(edit.path) !== undefined;
    if (touch.effect === 'set' && relation(edit.path) === 'at') return false;
    const copiesPodLabels = edit.path.at(-1) === 'selector' || edit.path.at(-1) === 'labels';
    return relation(edit.path.slice(0, 2)) !== undefined || (copiesPodLabels && relation(POD_LABELS) !== undefined);
  });
}
