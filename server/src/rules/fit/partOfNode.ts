import type { Option } from '../../allocator/claim';
import type { Field } from '../../kube/field';
import type { Edit } from '../../manifest/edit/edit';
import type { Fix } from '../../manifest/edit/fix';
import { originOf } from '../../analysis/subject/subject';
import { verdictText } from '../../wording/summary';
import type { Rule } from '../rule';
import { FITTED_KINDS, ownMisfit, reportMisfit } from './misfit';

function askForAll(spec: Field, { path }: Option): Fix {
  const holder = spec.at(...path);
  const [count, mode] = [holder.get('count'), holder.get('allocationMode')];
  const edits: Edit[] = [{ op: 'set', path: mode.path, value: 'All' }];
  if (holder.has('count')) edits.push({ op: 'remove', path: count.path });
  return { title: "Ask for all of a node's devices", safety: 'on-request', edits };
}

export const partOfNode: Rule = {
  name: 'part-of-node',
  severity: 'warning',
  kinds: FITTED_KINDS,
  foreign: true,
  manual: {
    summary: "A claim can get some of a node's devices from a driver that takes only a claim for all of them.",
    details:
      'The scheduler binds the pod, and the driver then keeps it from starting. Ask with `allocationMode: All`, or keep ' +
      'the pod to nodes that have just that many devices. It is reported for the same inventories as `does-not-fit`.',
    example: `apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: train
spec:
  devices:
    requests:
      - name: chips
        exactly:
          deviceClassName: tpu.google.com
`,
    files: {
      'slices.yaml': `apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: { name: node-a }
spec:
  driver: tpu.google.com
  nodeName: node-a
  pool: { name: node-a, generation: 1, resourceSliceCount: 1 }
  devices: [{ name: accel0 }, { name: accel1 }, { name: accel2 }, { name: accel3 }]
`,
    },
  },
  checkInWorkspace(object, context) {
    const misfit = ownMisfit(object, 'error', context.scope);
    const trouble = misfit?.fit.trouble;
    // A gate that is off has its finding with or without an inventory.
    if (!misfit || trouble?.kind !== 'driver-refuses' || trouble.rule.kind !== 'whole-node') return;
    const { claim, option } = trouble;
    const { object: owner, spec } = originOf(claim);
    const isSimple = owner === object && !claim.isImplicit && option?.selectors.length === 0;
    const alike = claim.requests.filter(({ options }) => options.some((one) => one.className === option?.className));
    reportMisfit(misfit, `Does not start on \`${misfit.inventory}\`. ${verdictText(misfit.fit)}`, context, {
      fixes: spec && isSimple && alike.length === 1 ? [askForAll(spec, option)] : [],
    });
  },
};
