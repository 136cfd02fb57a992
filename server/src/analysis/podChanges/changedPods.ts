import { Field } from '../../kube/field';
import { Unreadable } from '../../kube/strictFields';
import type { Value } from '../../kube/value';
import type { ManifestDocument } from '../../manifest/document';
import { type Edit, withPaths } from '../../manifest/edit/edit';
import type { ClaimUse, Workload } from '../../scheduler/workload';
import type { Scope } from '../../workspace/scope';
import { applyEdits, type ValueEdit } from '../fit/valueEdits';
import { incomingPod } from '../subject/incomingPod';
import { type WrittenPod, writtenPodsOf } from '../subject/subject';
import { isTrainJob } from '../subject/trainJob';
import type { PodChange } from './podKnob';

export interface DocumentEdit {
  readonly document: ManifestDocument;
  readonly edit: Edit;
}

/** A TrainJob's pods are put together from several objects, and so have no text to change. */
function changed({ object, spec }: WrittenPod, changes: readonly PodChange[]): { value: Value; edits: ValueEdit[] } {
  let value = spec.value ?? null;
  const edits = (isTrainJob(object) ? [] : changes).flatMap((change) => {
    const own = change.editsIn(new Field(value));
    value = applyEdits(value, own);
    return own;
  });
  return { value, edits };
}

export function specAfter(pod: WrittenPod, changes: readonly PodChange[]): Field {
  return new Field(changed(pod, changes).value);
}

/** Reads each pod again, as if its text had been edited. */
export function workloadAfter(workload: Workload, changes: readonly PodChange[], scope: Scope): Workload {
  const pods = writtenPodsOf(workload).map((written): WrittenPod => {
    const { value, edits } = changed(written, changes);
    if (edits.length === 0) return written;
    const claims = written.claims.map((use): ClaimUse => {
      const claim = use.claim.isImplicit ? use.claim.reread(value) : use.claim;
      return claim instanceof Unreadable ? use : { ...use, claim };
    });
    return { ...written, claims, pod: incomingPod(written.object, written.source, value, scope.of(written.object)) };
  });
  return changes.length === 0 ? workload : { ...workload, pods };
}

export function editsOf(pods: readonly WrittenPod[], changes: readonly PodChange[]): DocumentEdit[] {
  return pods
    .filter((pod, i) => pods.findIndex((other) => isSameTemplate(pod, other)) === i)
    .flatMap((pod) =>
      changed(pod, changes).edits.map((edit) => ({
        document: pod.object.document,
        edit: withPaths(edit, (path) => pod.spec.at(...path).path),
      })),
    );
}

/** One template may serve several roles or stages. */
function isSameTemplate(a: WrittenPod, b: WrittenPod): boolean {
  return a.object === b.object && a.spec.path.join() === b.spec.path.join();
}
