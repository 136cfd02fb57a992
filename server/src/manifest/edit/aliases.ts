import type { Path } from '../../kube/value';
import { findPlace } from '../locate';
import type { Node } from '../syntax/tree';

export function mayHaveAliases(text: string): boolean {
  return /[\s[{,]\*[\w-]/.test(text) && /[\s[{,]&[\w-]/.test(text);
}

export function hasAliases(text: string, node: Node | undefined): boolean {
  return node?.anchor !== undefined && text.includes(`*${node.anchor}`);
}

/** Whether the text of `path` is, or would have to be, written at an anchor elsewhere. */
export function isBorrowed(tree: Node, path: Path): boolean {
  const { node, found, borrowed } = findPlace(tree, path);
  return borrowed || (!found && node.kind === 'alias');
}

export function isWrittenHere(tree: Node, path: Path): boolean {
  const { found, borrowed } = findPlace(tree, path);
  return found && !borrowed;
}
