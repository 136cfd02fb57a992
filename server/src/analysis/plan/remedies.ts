import { cures } from './cures';
import type { Layout } from './layout';
import { packingRemedies } from './packing';
import { type PlanRemedy, safeOrderOf } from './remedy';
import type { Judgement } from './verdict';

export type { PlanRemedy };

/** Each was simulated, and starts every pod. */
export function planRemedies(judgement: Judgement, layout: Layout): PlanRemedy[] {
  const room = judgement.room();
  if (judgement.verdict === 'does-not-fit') return room.is === 'short' ? cures(judgement, layout) : [];
  if (judgement.verdict !== 'order-dependent') return [];
  if (room.is === 'after-restart') {
    const order = safeOrderOf(room.restarted);
    const running = judgement.staging.rows.filter(
      ({ settled, member }) => settled.length > 0 && member.kind !== 'DaemonSet',
    );
    return order
      ? [{ kind: 'restart', members: running.map(({ member }) => member), order }]
      : cures(judgement, layout);
  }
  const order = safeOrderOf(judgement);
  const remedies: PlanRemedy[] = [
    ...(order ? [{ kind: 'order', order } as const] : []),
    ...packingRemedies(judgement, layout),
  ];
  return remedies.length > 0 ? remedies : cures(judgement, layout);
}
