import { parseArgs } from 'node:util';
import { nearest } from '../base/nearest';

/** The command could not run: exit status 2. */
export class UsageError extends Error {}

const FLAGS = {
  config: { type: 'string' },
  inventory: { type: 'string', multiple: true },
  'feature-gates': { type: 'string', multiple: true },
  render: { type: 'boolean' },
  'kubernetes-version': { type: 'string' },
  stock: { type: 'boolean' },
  format: { type: 'string' },
  'fail-on': { type: 'string' },
  baseline: { type: 'string' },
  'write-baseline': { type: 'string' },
  'no-baseline': { type: 'boolean' },
  unsafe: { type: 'boolean' },
  diff: { type: 'boolean' },
  drain: { type: 'string', multiple: true },
  'add-nodes': { type: 'string', multiple: true },
  scale: { type: 'string', multiple: true },
  'each-node': { type: 'boolean' },
  context: { type: 'string' },
  driver: { type: 'string' },
  out: { type: 'string' },
  crds: { type: 'boolean' },
} as const;

export type Flag = keyof typeof FLAGS;
export const COMMON_FLAGS: readonly Flag[] = ['config', 'inventory', 'kubernetes-version', 'feature-gates', 'stock'];

export type Options = ReturnType<typeof parseArgs<{ options: typeof FLAGS }>>['values'] & {
  readonly paths: readonly string[];
};

export function parseOptions(command: string, args: readonly string[], allowed: readonly Flag[]): Options {
  const { tokens } = parseArgs({ args, options: FLAGS, strict: false, allowPositionals: true, tokens: true });
  for (const token of tokens) {
    if (token.kind !== 'option' || allowed.includes(token.name as Flag)) continue;
    const guess = nearest(token.name, allowed);
    throw new UsageError(
      `\`kubefit ${command}\` has no flag ${token.rawName}.${guess ? ` Did you mean --${guess}?` : ''}`,
    );
  }
  try {
    const { values, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true });
    return { ...values, paths: positionals };
  } catch (error) {
    throw new UsageError(error instanceof Error ? error.message : String(error));
  }
}

/** The value of a flag that has a fixed set of them; the first is the default. */
export function choice<T extends string>(flag: Flag, given: string | undefined, allowed: readonly [T, ...T[]]): T {
  const value = given === undefined ? allowed[0] : allowed.find((candidate) => candidate === given);
  if (value === undefined) throw new UsageError(`--${flag} is one of ${allowed.join(', ')}, not "${given}".`);
  return value;
}
