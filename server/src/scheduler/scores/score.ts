import type { Pick } from '../../allocator/problem';
import type { NodeInfo } from '../cluster';
import type { Assumed, Reading } from '../tally';

/** A node on which the next pod fits, with the devices that it would get. */
export interface Feasible {
  readonly node: NodeInfo;
  readonly picks: readonly Pick[];
  /** How many nodes it stands for, if more than itself. They have the same traits. */
  readonly alike?: number;
}

/** Gives a node from 0 to 100, whatever the others are like. */
export type OwnScore = (node: NodeInfo, assumed: Assumed) => number;

/** Gives each node from 0 to 100, by how it compares with the others. */
export interface RelativeScore {
  among(feasible: readonly Feasible[], assumed: Assumed): number[];
  /** With its place in the `readings`, this is all that is read of a node. */
  amountOf?(one: Feasible): number;
  readonly readings?: readonly Reading[];
}

export const FULL = 100;

export const largest = (values: readonly number[]): number => values.reduce((a, b) => Math.max(a, b), -Infinity);
export const smallest = (values: readonly number[]): number => values.reduce((a, b) => Math.min(a, b), Infinity);
