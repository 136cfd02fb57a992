import { asksForDevices, startsPods } from '../../analysis/plan/members';
import { Plan, planOfFile } from '../../analysis/plan/plan';
import type { Fix } from '../../manifest/edit/fix';
import type { KubeObject } from '../../manifest/objects';
import { planFixes } from '../../rules/fit/planFixes';
import { planHeadline } from '../../wording/plan/story';
import { plainText, VERDICT_MARKS } from '../../wording/story';
import type { Cursor, FileContext, Lens } from '../provider';

function workloadsIn({ file }: FileContext): KubeObject[] {
  return file.objects.filter(startsPods);
}

/** For several workloads. Pods without devices are planned only on an inventory that is surely theirs. */
function planWorthShowing(context: FileContext): Plan | undefined {
  const plan = workloadsIn(context).length > 1 ? planOfFile(context.scope) : undefined;
  if (!(plan instanceof Plan)) return undefined;
  const { members } = plan.judgement.staging.situation;
  return members.length > 1 && (plan.inUse.isBinding || members.some(({ pods }) => pods.some(asksForDevices)))
    ? plan
    : undefined;
}

/** At the top of the file, since it is about all of it. */
export function planLenses(context: FileContext): Lens[] {
  const [plan, [document]] = [planWorthShowing(context), context.file.documents];
  // A doubt about one workload shows in its own lens, or comes with being a template.
  if (!plan || !document || ['workload', 'count-unknown'].some((kind) => plan.doubtKind === kind)) return [];
  const title = `${VERDICT_MARKS[plan.judgement.verdict]} ${plainText(planHeadline(plan))}`.replace(/\s+/g, ' ');
  return [{ document, start: 0, end: 0, title, tooltip: 'Show plan', command: 'kubefit.showPlan' }];
}

/** There is no finding on a plan that depends on the order, so its remedies are offered on each workload's name. */
export function changesThatPack(cursor: Cursor): Fix[] {
  const { object, field, document } = cursor;
  const isOnTitle =
    object &&
    [object.root.get('kind'), object.root.at('metadata', 'name')].some(({ path }) => path.join() === field.path.join());
  const plan = isOnTitle && startsPods(object) ? planWorthShowing(cursor) : undefined;
  return plan?.judgement.verdict === 'order-dependent' ? planFixes(plan.remedies(), document) : [];
}
