import { nearest } from '../../base/nearest';
import { didYouMean, listed } from '../../base/words';
import { parseQuantity } from '../../kube/quantity';
import { changeTo, type Fix, setTo } from '../../manifest/edit/fix';
import type { KubeObject } from '../../manifest/objects';
import type { Fault } from '../fault';
import type { Mismatch } from './decode';
import { nameOf } from './unknownField';

const IN_BYTES = /memory|storage|hugepages-|^sizeLimit$|^(capacity|maximumVolumeSize)$/i;
const IN_CORES = /(^|\.)cpu$/;

/** What `40GB`, `512 mi` or `2K` may have meant for a resource, likeliest first, and whether that is beyond doubt. */
function respellings(text: string, resource: string): { guesses: string[]; isCertain: boolean } {
  const [, amount, prefix, binary, bytes] = /^\s*([\d.]+)\s*([kmgtpe])?(i)?(b)?\s*$/i.exec(text) ?? [];
  const guess = (isCertain: boolean, ...suffixes: string[]): ReturnType<typeof respellings> => ({
    guesses: suffixes.map((suffix) => amount + suffix),
    isCertain,
  });
  if (!amount || !parseQuantity(amount) || (binary && !prefix)) return guess(false);
  const inBytes = IN_BYTES.test(resource);
  if (!prefix) return guess(inBytes || !bytes, '');
  const upper = prefix.toUpperCase();
  const isMilli = prefix === 'm' && !binary && !bytes;
  if (IN_CORES.test(resource)) return upper === 'M' ? guess(isMilli, 'm') : guess(false);
  if (isMilli && !inBytes) return guess(false, 'm');
  if (binary) return guess(inBytes || (prefix + binary === `${upper}i` && !bytes), `${upper}i`);
  return guess(false, `${upper}i`, upper === 'K' ? 'k' : upper);
}

export function invalidQuantity({ field }: Pick<Mismatch, 'field'>): Fault {
  const text = String(field.value);
  const resource = field.key === 'value' ? field.parent?.key : field.key;
  const { guesses, isCertain } = respellings(text, String(resource));
  const [first, second] = guesses;
  const advice = second
    ? ` Write \`${first}\` for powers of 1024, or \`${second}\` for powers of 1000.`
    : first && isCertain
      ? ` Write \`${first}\`.`
      : didYouMean(first, 'Write a number with an optional suffix, such as `2`, `500m` or `40Gi`.');
  const fixes = guesses.flatMap((value) => changeTo(field, value, isCertain ? 'safe' : 'unsafe'));
  const message = `${text === '' ? 'An empty string' : `\`${text}\``} is not a quantity.${advice}`;
  return { rule: 'invalid-quantity', field, message, options: { covers: [field], fixes } };
}

export function invalidEnum({ field, schema }: Mismatch): Fault {
  const value = String(field.value);
  const choices = (schema.enum ?? []).map(String).filter(Boolean);
  const guess = field.string === undefined ? undefined : nearest(value, choices);
  const message = `\`${nameOf(field)}\` cannot be ${value === '' ? 'empty' : `\`${value}\``}.${didYouMean(guess, `Use ${listed(choices, 'or')}.`)}`;
  const fixes = guess
    ? changeTo(field, guess, guess.toLowerCase() === value.toLowerCase() ? 'safe' : 'unsafe')
    : (schema.enum ?? [])
        .filter((choice) => choice !== '')
        .slice(0, 6)
        .flatMap((choice) =>
          typeof choice === 'string' ? changeTo(field, choice, 'on-request') : setTo(field, choice),
        );
  return { rule: 'invalid-enum', field, message, options: { covers: [field], fixes } };
}

export function booleanKey({ field }: Mismatch, { document }: KubeObject): Fault | undefined {
  const key = document.keyTextOf(field.path);
  if (key === undefined || key === field.key) return undefined;
  const message = `kubectl reads the key \`${key}\` as a boolean, and stores it as \`${field.key}\`. Quote it.`;
  const fix: Fix = { title: `Quote ${key}`, safety: 'unsafe', edits: [{ op: 'rename', path: field.path, key }] };
  return { rule: 'boolean-key', field, message, options: { on: 'key', severity: 'warning', fixes: [fix] } };
}
