import { resolvePath } from '../../base/paths';
import type { Path, Value } from '../../kube/value';
import { Passage, rootOf, toJson, type Written } from '../passage';
import type { ChartRelease, ValuesSource } from '../release';
import type { Sources } from '../sources';
import type { Chart } from './chart';

/** One of the places that a release's values are merged from. */
export interface ValuesLayer extends Written {
  /** Where `field` goes among the release's values. */
  readonly at: Path;
}

function layersFrom({ file, at, parameter }: ValuesSource, sources: Sources): ValuesLayer[] {
  const read = sources.fileAt(file);
  if (!at) return Passage.allIn(read).map((passage) => ({ ...rootOf(passage), at: [] }));
  const document = read?.documents[at.document];
  if (!read || !document) return [];
  const [passage, field] = [new Passage(read, document), document.root.at(...at.path)];
  if (parameter) return [{ passage, field, at: parameter.name.split('.') }];
  if (passage.textOf(field) === undefined) return [{ passage, field, at: [] }];
  return passage.within(field).map((inner) => ({ ...rootOf(inner), at: [] }));
}

/** The one that wins comes first. */
export function valuesLayers(release: ChartRelease, charts: readonly Chart[], sources: Sources): ValuesLayer[] {
  const defaults = charts.flatMap(({ folder, uses }) =>
    layersFrom({ file: resolvePath(folder, 'values.yaml') }, sources).flatMap((layer) =>
      uses.map(({ valuesAt }) => ({ ...layer, at: valuesAt })),
    ),
  );
  return [...release.values.flatMap((source) => layersFrom(source, sources)).reverse(), ...defaults];
}

/** What Helm is given for a source: the text of a values file, or a flag. */
export function argumentFor(source: ValuesSource, sources: Sources): { text: string } | { flag: string } {
  if (!source.at) return { text: sources.fileAt(source.file)?.text ?? '' };
  const [layer] = layersFrom(source, sources);
  if (!layer) return { text: '' };
  const { passage, field } = layer;
  if (source.parameter) {
    const { name, isString } = source.parameter;
    return { flag: `--set${isString ? '-string' : ''}=${name}=${escapeCommas(passage.valueOf(field))}` };
  }
  return { text: field.parent ? toJson(passage.valueOf(field)) : passage.document.text };
}

/** Braces make a list, whose commas stay. */
function escapeCommas(value: Value): string {
  const text = String(value ?? '');
  return /^\{.*\}$/.test(text) ? text : text.replace(/(?<!\\),/g, '\\,');
}
