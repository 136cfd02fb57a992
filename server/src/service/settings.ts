import { nearest } from '../base/nearest';
import { didYouMean } from '../base/words';
import type { Field } from '../kube/field';
import { DEFAULT_RELEASE, releaseNamed, releaseNames, RELEASES } from '../kube/releases';
import type { Release } from '../kube/releases/release';
import { isMap } from '../kube/value';
import type { Rule } from '../rules/rule';
import type { RenderEntry, Severity } from '../workspace/config';
import { readRenderList } from './renderSetting';

const FORMAT_VERSION = 1;

/** What one source says: `.kubefit.yaml`, the editor's settings, or flags. */
export interface Settings {
  /** From `kubernetesVersion`. */
  readonly release?: Release;
  readonly featureGates?: Readonly<Record<string, boolean>>;
  readonly runtimeConfig?: Readonly<Record<string, boolean>>;
  readonly stock?: boolean;
  readonly inventory?: readonly string[];
  readonly drivers?: readonly string[];
  readonly crds?: readonly string[];
  readonly exclude?: readonly string[];
  /** One path at most. */
  readonly baseline?: readonly string[];
  readonly render?: readonly RenderEntry[];
  readonly rules?: Readonly<Record<string, Severity | 'off'>>;
}

export interface SettingProblem {
  readonly field: Field;
  readonly on: 'key' | 'value';
  readonly message: string;
  readonly meant?: string;
}

const KEYS = ['formatVersion', 'kubernetesVersion', 'featureGates', 'runtimeConfig', 'stock', 'inventory', 'drivers', 'crds', 'exclude', 'baseline', 'render', 'rules']; // prettier-ignore
const LEVELS = ['off', 'error', 'warning', 'information'] as const;

export function unknownRelease(written: string): string {
  return `Kubernetes ${written} is not supported: this Kubefit knows ${releaseNames(RELEASES)} only.`;
}

/** Keeps what is valid, and says what is not. */
export function readSettings(root: Field, rules: readonly Rule[]): { settings: Settings; problems: SettingProblem[] } {
  const problems: SettingProblem[] = [];
  const reject = (field: Field, message: string, on: 'key' | 'value' = 'value', meant?: string): undefined =>
    void problems.push({ field, message: message + didYouMean(meant), on, meant });

  const flag = (field: Field): boolean | undefined =>
    field.isUnset ? undefined : (field.boolean ?? reject(field, `\`${field.key}\` must be \`true\` or \`false\`.`));

  const map = <T>(field: Field, read: (entry: Field, key: string) => T | undefined): Record<string, T> | undefined => {
    if (field.isUnset) return undefined;
    if (!isMap(field.value)) return reject(field, `\`${field.key}\` must be a map of names to values.`);
    const entries = field.entries().map(([key, entry]) => [key, read(entry, key)] as const);
    return Object.fromEntries(entries.filter((entry): entry is [string, T] => entry[1] !== undefined));
  };

  const paths = (field: Field): string[] | undefined => {
    if (field.isUnset) return undefined;
    const items = Array.isArray(field.value) ? field.items() : [field];
    return items.flatMap((item) => item.string || reject(item, `\`${field.key}\` takes a list of paths.`) || []);
  };

  const onePath = (field: Field): string[] | undefined => {
    if (field.isUnset) return undefined;
    return field.string ? [field.string] : reject(field, `\`${field.key}\` takes the path of one file.`);
  };

  const release = (field: Field): Release | undefined => {
    if (!field.isSet) return undefined;
    if (typeof field.value === 'object') return reject(field, `Write \`"${DEFAULT_RELEASE.name}"\`.`);
    return releaseNamed(String(field.value)) ?? reject(field, unknownRelease(String(field.value)));
  };

  const level = (field: Field, name: string): Severity | 'off' | undefined => {
    const names = rules.map((rule) => rule.name);
    if (!names.includes(name))
      return reject(
        field,
        `There is no rule \`${name}\`.`,
        'key',
        nearest(
          name,
          names.filter((other) => !field.parent?.has(other)),
        ),
      );
    // YAML reads a bare `off` as false.
    if (field.value === false) return 'off';
    const known = LEVELS.find((candidate) => candidate === field.value);
    return known ?? reject(field, 'A rule is set to `off`, `error`, `warning` or `information`.');
  };

  if (root.isSet && !isMap(root.value)) reject(root, 'The configuration must be a map of settings.');
  for (const [key, field] of root.entries()) {
    if (!KEYS.includes(key))
      reject(
        field,
        `There is no setting \`${key}\`.`,
        'key',
        nearest(
          key,
          KEYS.filter((other) => !root.has(other)),
        ),
      );
  }
  const format = root.get('formatVersion');
  if (format.isSet && format.value !== FORMAT_VERSION) {
    reject(format, `This Kubefit reads \`formatVersion: ${FORMAT_VERSION}\`. A later format needs a later Kubefit.`);
  }
  const settings: Settings = {
    release: release(root.get('kubernetesVersion')),
    featureGates: map(root.get('featureGates'), flag),
    runtimeConfig: map(root.get('runtimeConfig'), flag),
    stock: flag(root.get('stock')),
    inventory: paths(root.get('inventory')),
    drivers: paths(root.get('drivers')),
    crds: paths(root.get('crds')),
    exclude: paths(root.get('exclude')),
    baseline: onePath(root.get('baseline')),
    render: readRenderList(root.get('render'), reject),
    rules: map(root.get('rules'), level),
  };
  return { settings, problems };
}
