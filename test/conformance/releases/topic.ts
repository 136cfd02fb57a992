import type { Release } from '../../../server/src/kube/releases/release';
import type { Referee } from '../../referee/client';
import type { Report } from '../suite';

export const RECORDED_SEED = 1;

/** One of the default release's suites, put to another. The same seed always gives the same questions. */
export interface Topic<Answer = never> {
  /** How many questions are recorded, and how many a live comparison asks. */
  readonly counts: { readonly recorded: number; readonly live: number };
  ask(referee: Referee, seed: number, count: number): Promise<Answer[]>;
  /** `notes` has each difference. */
  judge(release: Release, seed: number, answers: readonly Answer[]): Required<Report>;
}
