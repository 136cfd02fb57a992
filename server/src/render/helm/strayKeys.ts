import { nearest } from '../../base/nearest';
import type { ManifestFile } from '../../manifest/file';
import { fieldsBelow, type Location } from '../passage';
import type { SourceEdits } from '../sources';
import { actionsOf } from './lineMarks';
import type { ValuesLayer } from './values';

/** Each costs a render. */
const MOST_TRIED = 4;

/** A key of the values that no template names, though it is nearly one that some do. */
export interface StrayKey {
  readonly location: Location;
  readonly meant: string;
  readonly correction: SourceEdits;
}

/** Those in upper case are Helm's own, such as `Values`. */
function namesIn(bodies: readonly string[]): Set<string> {
  return new Set(bodies.flatMap((body) => body.match(/(?<=[."])[a-z]\w*/g) ?? []));
}

/** Those that are nearly a name in the `suspected` actions come first. */
export function strayKeys(
  layers: readonly ValuesLayer[],
  templates: readonly ManifestFile[],
  suspected: readonly string[],
): StrayKey[] {
  const names = namesIn(templates.flatMap((file) => actionsOf(file).map(({ body }) => body)));
  const nearby = namesIn(suspected);
  return layers
    .flatMap(({ passage, field: root }) =>
      fieldsBelow(root).flatMap(({ key, parent, path }): StrayKey[] => {
        const meant =
          typeof key === 'string' && !names.has(key) ? (nearest(key, nearby) ?? nearest(key, names)) : undefined;
        if (meant === undefined || parent?.has(meant)) return [];
        const location = passage.locateField(path, 'key');
        return [{ location, meant, correction: new Map([[location.path, [{ ...location, text: meant }]]]) }];
      }),
    )
    .sort((a, b) => Number(nearby.has(b.meant)) - Number(nearby.has(a.meant)))
    .slice(0, MOST_TRIED);
}
