import { countLeading } from '../../base/collections';
import { podGroupOf } from '../../workspace/references';
import { bindingAnalysis, isMisfit } from '../analyse';
import type { Member } from './members';
import type { Judgement } from './verdict';

/** The workload with which, in the order written, there is no longer room. */
export interface Tipping {
  readonly member: Member;
  readonly earlier: readonly Member[];
  /** Of all that have room on their own. */
  readonly judgement: Judgement;
}

const isShort = (judgement: Judgement): boolean => judgement.room().is === 'short';

/** On itself or on its PodGroup. */
function hasOwnFinding({ subject, pods, scope }: Member): boolean {
  const groups = pods.flatMap(({ object, source }) => podGroupOf(object, source, scope)?.target ?? []);
  return [subject.object, ...groups].some((object) => {
    const analysis = bindingAnalysis(object, scope.of(object));
    return analysis !== undefined && isMisfit(analysis);
  });
}

/** Those that do not fit even alone are left out, since that is a finding of its own. */
export function tippingOf(whole: Judgement): Tipping | undefined {
  const { is } = whole.room();
  if (is !== 'short' && is !== 'blocked') return undefined;
  const { situation, rows } = whole.staging;
  const only = (members: readonly Member[]): Judgement =>
    whole.with({ members, absent: situation.members.filter((member) => !members.includes(member)) });
  const known = rows.filter(({ obstacle, wanted }) => !obstacle && wanted > 0).map(({ member }) => member);
  // A pod with an affinity to another workload has no room without it.
  const needsOthers = ({ pods }: Member): boolean =>
    pods.some(({ pod }) => pod.affinityTerms.some(({ isAnti, weight }) => !isAnti && weight === undefined));
  const members = known.filter((member) => {
    if (hasOwnFinding(member)) return false;
    const alone = only([member]).room();
    return alone.is !== 'blocked' && (alone.is !== 'short' || (needsOthers(member) && !alone.shortage));
  });
  const judgement = members.length === situation.members.length ? whole : only(members);
  if (members.length < 2 || !isShort(judgement)) return undefined;
  const roomy = countLeading(
    [...members.keys()].slice(0, -1),
    (last) => last === 0 || !isShort(only(members.slice(0, last + 1))),
  );
  const member = members[roomy];
  return member && { member, earlier: members.slice(0, roomy), judgement };
}
