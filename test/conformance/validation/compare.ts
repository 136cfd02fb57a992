import type { Path } from '../../../server/src/kube/value';
import type { Finding } from '../../../server/src/service/findings';
import type { Referee } from '../../referee/client';
import type { Profile } from '../../referee/protocol';
import { project } from '../../support/project';
import type { Mutant } from './mutator';
import { PROFILES, type ProfileName } from './profiles';
import type { Json } from './seeds';

/** `true` if the server accepts the object; otherwise why not, and the first fields that it names. */
export type Answer = true | [reason: string, ...fields: string[]];

export type Outcome = 'accepted' | 'false error' | 'caught' | 'caught elsewhere' | 'missed';

export async function ask(referee: Referee, object: Json, profile: Profile): Promise<Answer> {
  const { accepted, reason = '', causes } = await referee.create(object, { profile });
  return accepted || [reason, ...[...new Set(causes.map(({ field }) => field))].slice(0, 6)];
}

/** An object as YAML with one field a line, and the path of each line. */
function writeLines(value: Json, path: Path, lead: string, lines: { text: string; path: Path }[]): typeof lines {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : [];
  if (path.length > 0) lines.push({ text: keys.length > 0 ? lead : `${lead} ${JSON.stringify(value)}`, path });
  const indent = '  '.repeat(path.length);
  for (const key of keys) {
    if (Array.isArray(value)) writeLines(value[Number(key)], [...path, Number(key)], `${indent}-`, lines);
    else writeLines(value[key], [...path, key], `${indent}${JSON.stringify(key)}:`, lines);
  }
  return lines;
}

export interface Located {
  rule: string;
  severity: string;
  message: string;
  /** Where it is underlined, then the places that it links to. */
  paths: Path[];
}

/** Kubefit's findings for an object, and the paths that the object has. */
export interface Checked {
  findings: Located[];
  written: Path[];
}

export function checkWith(object: Json, findingsOf: (text: string) => Finding[]): Checked {
  const lines = writeLines(object, [], '', []);
  const text = lines.map((line) => `${line.text}\n`).join('');
  const pathAt = ({ start }: { start: number }): Path => lines[text.slice(0, start).split('\n').length - 1]?.path ?? [];
  const findings = findingsOf(text).map(({ rule, severity, message, related, start, path }) => ({
    rule,
    severity,
    message,
    paths: [{ start }, ...related.filter((link) => link.path === path)].map(pathAt),
  }));
  return { findings, written: lines.map((line) => line.path) };
}

export function check(object: Json, profile: ProfileName | 'default'): Checked {
  const settings = profile === 'default' ? {} : { ...PROFILES[profile], stock: true };
  return checkWith(object, (text) => {
    const { service, path } = project(text, { settings });
    return service.localFindings(path);
  });
}

/** The server's paths differ from the manifest's in letter case, and use the layout of v1. */
function steps(path: Path): string[] {
  return path.map((step) => String(step).toLowerCase()).filter((step) => step !== 'exactly' && step !== 'basic');
}

function parseField(field: string): Path {
  return [...field.matchAll(/\[([^\]]*)\]|[^.[]+/g)].map(([name, key]) => key ?? name);
}

/** How many steps of the server's path a written path follows. The server leaves out some indexes. */
function common(wanted: readonly string[], path: readonly string[]): number {
  let count = 0;
  for (const step of path) {
    if (step === wanted[count]) count++;
    else if (!/^\d+$/.test(step) || /^\d+$/.test(wanted[count] ?? '')) break;
  }
  return count;
}

/** Whether a path is at or in the field; or, for a field that is not written, is the nearest one that is. */
function isAt(field: Path, path: Path, written: readonly Path[]): boolean {
  const wanted = steps(field);
  // What the object as a whole lacks is underlined at its kind.
  if (path[0] === 'kind') path = [];
  const reach = (other: Path): number => common(wanted, steps(other));
  const own = reach(path);
  if (own === wanted.length) return own > 0;
  // An entry of a list is underlined at its first key.
  const isHolder = steps(path).length <= own + (typeof path.at(-2) === 'number' ? 1 : 0);
  return isHolder && written.every((other) => reach(other) <= own);
}

export function compare(
  { object, changes }: Mutant,
  profile: ProfileName | 'default',
  answer: Answer,
): { outcome: Outcome; errors: Located[] } {
  return judge(check(object, profile), changes, answer);
}

export function judge(
  { findings, written }: Checked,
  changes: Mutant['changes'],
  answer: Answer,
): { outcome: Outcome; errors: Located[] } {
  const errors = findings.filter(({ severity }) => severity === 'error');
  if (answer === true) return { outcome: errors.length > 0 ? 'false error' : 'accepted', errors };
  const [reason, ...named] = answer;
  const fields =
    reason === 'not-served' ? [['apiVersion']] : [...named.map(parseField), ...changes.map(({ path }) => path)];
  const caught = errors.some(({ paths }) => paths.some((path) => fields.some((field) => isAt(field, path, written))));
  return { outcome: caught ? 'caught' : errors.length > 0 ? 'caught elsewhere' : 'missed', errors };
}
