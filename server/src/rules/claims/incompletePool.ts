import { generationOf, nodeOf, poolField, sliceCountOf } from '../../kube/slices';
import type { Fix } from '../../manifest/edit/fix';
import { isDumped, type KubeObject } from '../../manifest/objects';
import { linkTo } from '../links';
import type { Rule } from '../rule';
import { describeSlice, type Pool, poolOf } from './pool';

/** How many slices the scheduler counts on the slice's node, if that can be told. */
function countedWith(slice: KubeObject, { slices }: Pool): number | undefined {
  const isEverywhere = ({ root }: KubeObject): boolean =>
    root.at('spec', 'allNodes').boolean === true || root.at('spec', 'sharedCounters').isSet;
  if (!slices.every((other) => nodeOf(other) || isEverywhere(other))) return undefined;
  const node = nodeOf(slice) ?? slices.map(nodeOf).find(Boolean);
  return slices.filter((other) => isEverywhere(other) || nodeOf(other) === node).length;
}

function setCounts(slice: KubeObject, { slices }: Pool): Fix {
  const elsewhere = slices
    .filter((other) => sliceCountOf(other) !== slices.length)
    .map((other) => ({
      document: other.document,
      edits: [{ op: 'set', path: poolField(other, 'resourceSliceCount').path, value: slices.length } as const],
    }));
  return {
    title: `Set \`resourceSliceCount\` to ${slices.length} in every slice of the pool`,
    // With too few slices, the likelier mistake is a missing slice.
    safety: slices.length > sliceCountOf(slice) ? 'unsafe' : 'on-request',
    edits: elsewhere.filter(({ document }) => document === slice.document).flatMap(({ edits }) => edits),
    elsewhere: elsewhere.filter(({ document }) => document !== slice.document),
  };
}

export const incompletePool: Rule = {
  name: 'incomplete-pool',
  severity: 'warning',
  kinds: ['ResourceSlice'],
  manual: {
    summary: 'A pool whose slices do not number `resourceSliceCount`, or a slice left at an earlier generation.',
    details:
      'From 1.35 the scheduler uses none of the devices of such a pool. A pool is the slices of one file, with those of the same folder if the file has too few. Missing slices are not reported if they could be anywhere in view, or for output of `kubectl get`, which is often an excerpt, unless it was imported or is the configured inventory.',
    example: `
      apiVersion: resource.k8s.io/v1
      kind: ResourceSlice
      metadata: { name: node-a-0 }
      spec:
        driver: fpga.example.org
        nodeName: node-a
        pool:
          name: node-a
          generation: 1
          resourceSliceCount: 2
        devices:
          - name: fpga-0
      `,
  },
  checkInWorkspace(slice, { scope, report }) {
    const pool = poolOf(slice, scope);
    const first = pool?.slices[0];
    if (!pool || !first) return;
    const [found, wanted] = [pool.slices.length, sliceCountOf(slice)];
    // A driver that is replacing its slices shows both generations for a moment.
    const outdated = pool.outdated.filter((other) => !isDumped(other));
    if (outdated.includes(slice)) {
      const field = poolField(slice, 'generation');
      const value = poolField(first, 'generation').value ?? 0;
      report(
        field,
        `The scheduler ignores this slice: pool \`${pool.name}\` is at generation ${generationOf(first)} in ${describeSlice(first)}, and only the newest counts.`,
        {
          related: [linkTo(first, 'The newest generation', poolField(first, 'generation'))],
          fixes: [
            {
              title: `Move it to generation ${generationOf(first)}`,
              safety: 'unsafe',
              edits: [{ op: 'set', path: field.path, value }],
            },
          ],
        },
      );
    }
    if (found === wanted || outdated.length > 0) return;
    const alike = pool.slices.filter((other) => sliceCountOf(other) === wanted);
    if (alike.find((other) => other.document.file === slice.document.file) !== slice) return;
    const disagrees = pool.slices.some((other) => sliceCountOf(other) === found);
    const isWrong = disagrees || (found < wanted ? pool.isAllThereIs : (countedWith(slice, pool) ?? wanted) > wanted);
    if (!isWrong) return;
    const unused = scope.target.release.behaviour.skipsIncompletePools
      ? 'the scheduler uses none of its devices'
      : 'a request with `allocationMode: All` fails on its nodes';
    const effect = disagrees ? 'the scheduler may take it for incomplete' : unused;
    report(
      poolField(slice, 'resourceSliceCount'),
      `Pool \`${pool.name}\` has ${found} ${found === 1 ? 'slice' : 'slices'} in view, not ${wanted}, so ${effect}. ${found < wanted && !disagrees ? 'Add the rest, or correct' : 'Correct'} \`resourceSliceCount\`.`,
      {
        related: pool.slices
          .filter((other) => other !== slice)
          .slice(0, 10)
          .map((other) => linkTo(other, 'In the same pool')),
        fixes: [setCounts(slice, pool)],
      },
    );
  },
};
