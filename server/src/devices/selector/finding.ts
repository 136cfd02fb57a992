import type { Span } from '../../cel/ast';
import type { Rewrite } from './rewrite';

/** Something in a selector that the API server accepts, and that will not work as written. */
export interface SelectorFinding {
  readonly kind: 'unknown' | 'removed' | 'deprecated' | 'unguarded' | 'type' | 'value' | 'literal';
  readonly span: Span;
  readonly message: string;
  /** The preferred one first. Each must go through `settle`. */
  readonly rewrites: readonly Rewrite[];
}
