import { dialOf } from '../../analysis/plan/members';
import type { Change, PlanRemedy } from '../../analysis/plan/remedy';
import { code, counted, figure, firstFew } from '../../base/words';
import { memberText, namesOf, orderText } from './names';

function changeText(change: Exclude<Change, { kind: 'order' }>): string {
  switch (change.kind) {
    case 'restart':
      return `Delete the running pods of ${namesOf(change.members)}`;
    case 'affinity': {
      const members = change.terms.map(({ member }) => member);
      const isShared = members.length > 1 && change.terms.every(({ term }) => term === change.terms[0]?.term);
      const whose = isShared ? 'one another' : members.length > 1 ? 'their own pods' : 'its own pods';
      return `Give ${namesOf(members)} a preferred pod affinity for ${whose}, by \`kubernetes.io/hostname\` with weight 100`;
    }
    case 'most-allocated': {
      const weighted = change.strategy.resources.filter(({ weight }) => weight > 1);
      const over =
        weighted.length > 0
          ? `, with weight ${weighted[0]?.weight} for ${firstFew(weighted.map(({ name }) => code(name)))}`
          : '';
      const spread = change.dropsDefaultSpread
        ? ', and its `PodTopologySpread` to `defaultingType: List` with no constraints'
        : '';
      return `Set the scheduler's scoring strategy to \`MostAllocated\`${over}${spread}`;
    }
    case 'scale': {
      const [only, ...others] = change.counts;
      if (only && others.length === 0)
        return `Lower ${code(String(dialOf(only.member)?.field.key))} of ${memberText(only.member)} to ${figure(only.count)}`;
      return `Scale ${firstFew(
        change.counts.map(({ member, count }) => `${code(member.name)} to ${figure(count)}`),
        8,
      )}`;
    }
    case 'add-nodes':
      return `Add ${counted(change.count, 'node')} like ${code(change.like)}`;
  }
}

/** Without a full stop. */
export function planRemedyText(remedy: PlanRemedy): string {
  const inOrder = `in the order ${orderText(remedy.order ?? [])}`;
  if (remedy.kind === 'order') return `Apply them ${inOrder}, and let each be scheduled before the next`;
  return changeText(remedy) + (remedy.order ? `, and apply them ${inOrder}` : '');
}
