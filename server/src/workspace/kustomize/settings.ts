import type { Field } from '../../kube/field';
import { isBuiltin, type Kustomization, type Written } from './kustomization';

// What a kustomization does to all of its resources, through a field of its own or through a builtin transformer.

export function namespaceSetBy({ document, transformers }: Kustomization): string | undefined {
  const transformer = transformers.findLast((each) => isBuiltin(each, /^NamespaceTransformer$/))?.field;
  const isForAll = transformer?.get('unsetOnly').boolean !== true;
  return (
    (isForAll ? transformer?.at('metadata', 'namespace').string : undefined) ?? document.root.get('namespace').string
  );
}

export interface Affix extends Written {
  readonly owner: Kustomization;
  readonly prefix: string;
  readonly suffix: string;
}

/** What it puts around names, in the order in which it does so. */
export function affixesOf(owner: Kustomization): Affix[] {
  const { document, transformers } = owner;
  const read = ({ document, field }: Written, [before, after]: [string, string]): Affix[] => {
    const [prefix, suffix] = [field.get(before), field.get(after)];
    const first = [prefix, suffix].find(({ string }) => string);
    return first ? [{ owner, document, field: first, prefix: prefix.string ?? '', suffix: suffix.string ?? '' }] : [];
  };
  // A transformer whose field specs name kinds, or other paths, is left to the real program.
  const renamesAll = (each: Written): boolean =>
    isBuiltin(each, /^(Prefix|Suffix|PrefixSuffix)Transformer$/) &&
    each.field
      .select('fieldSpecs', '*')
      .some((spec) => spec.get('path').string === 'metadata/name' && !spec.has('kind'));
  return [
    ...read({ document, field: document.root }, ['namePrefix', 'nameSuffix']),
    ...transformers.filter(renamesAll).flatMap((each) => read(each, ['prefix', 'suffix'])),
  ];
}

export interface AddedLabels extends Written {
  /** Beyond the object's own labels, where they always go. */
  readonly inTemplates: boolean;
  readonly inSelectors: boolean;
}

/** Each `field` is a map of labels. */
export function labelsAddedBy({ document, transformers, configurations }: Kustomization): AddedLabels[] {
  const reaches = (specs: Field[], part: RegExp): boolean =>
    specs.some((spec) => part.test(spec.get('path').string ?? 'selector'));
  const bySpecs = (specs: Field[]): Omit<AddedLabels, keyof Written> => ({
    inSelectors: reaches(specs, /selector/i),
    inTemplates: reaches(specs, /template/i),
  });
  const configured = configurations.flatMap(({ field }) => field.select('labels', '*'));
  const isOn = (field: Field): boolean => field.boolean === true || field.isUnknown;
  return [
    ...document.root.select('commonLabels').map((field) => ({ document, field, inSelectors: true, inTemplates: true })),
    ...document.root.select('labels', '*').map((entry) => {
      const { inSelectors, inTemplates } = bySpecs([...entry.select('fields', '*'), ...configured]);
      const all = isOn(entry.get('includeSelectors'));
      return {
        document,
        field: entry.get('pairs'),
        inSelectors: all || inSelectors,
        inTemplates: all || inTemplates || isOn(entry.get('includeTemplates')),
      };
    }),
    ...transformers
      .filter((each) => isBuiltin(each, /^LabelTransformer$/))
      .map(({ document, field }) => ({
        document,
        field: field.get('labels'),
        ...bySpecs(field.select('fieldSpecs', '*')),
      })),
  ].filter(({ field }) => !field.isUnset);
}

/** Whether it may fill in or replace any field of a resource. */
export function mayPatch({ document, patches, replacements, opaque, transformers }: Kustomization): boolean {
  return (
    patches.length + replacements.length + opaque.length > 0 ||
    ['patches', 'components', 'replicas'].some((key) => !document.root.get(key).isUnset) ||
    transformers.some((each) => isBuiltin(each, /^(ReplicaCount|ValueAdd)Transformer$/))
  );
}
