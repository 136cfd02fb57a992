import { driverCatalog } from '../../../analysis/inventory';
import { RESOURCE_GROUP } from '../../../kube/claims';
import { formatPath } from '../../../kube/value';
import type { Scope } from '../../../workspace/scope';
import { codeBlock, type Markdown, paragraphs } from '../../markdown';
import type { Declaration } from '../names/directory';
import { alternativeDirectory, type Mention, mentionsIn } from '../names/mentions';
import { DEVICE_CLASS, type Sort } from '../names/sorts';
import { objectAround, type Spot } from '../shapes';
import type { Choice } from './choice';

function selectorsBlock(selectors: readonly string[]): Markdown | undefined {
  return selectors.length > 0 ? codeBlock(selectors.map((selector) => selector.trim()).join('\n')) : undefined;
}

function installedClasses(scope: Scope): Choice[] {
  return driverCatalog(scope)
    .deviceClasses()
    .map(({ name, driver, description, selectors }) => ({
      value: name,
      detail: `DeviceClass that the driver ${driver} installs`,
      documentation: paragraphs(description, selectorsBlock(selectors)),
    }));
}

function choiceOf({ object, name }: Pick<Declaration, 'object' | 'name'>, sort: Sort, scope: Scope): Choice {
  const file = scope.displayPath(object.document.file);
  const owner = object.kind === sort.title ? '' : ` of ${[object.kind, object.name].filter(Boolean).join(' ')}`;
  const selectors = sort === DEVICE_CLASS ? object.root.select('spec', 'selectors', '*', 'cel', 'expression') : [];
  return {
    value: name,
    detail: `${sort.title}${owner} in ${file}`,
    documentation: selectorsBlock(selectors.flatMap((selector) => selector.string ?? [])),
  };
}

/** For a request outside a claim, whose class is no mention. */
export function classChoices(scope: Scope): Choice[] {
  const inView = scope
    .all(RESOURCE_GROUP, 'DeviceClass')
    .flatMap((object) => (object.name ? choiceOf({ object, name: object.name }, DEVICE_CLASS, scope) : []));
  return [...inView, ...installedClasses(scope)];
}

/** The use of a name that the field at the spot is, whatever its value. */
export function useAt(spot: Spot): Mention | undefined {
  const object = objectAround(spot);
  const path = formatPath(spot.field.path);
  return (object ? mentionsIn(object, spot.scope) : []).find(
    ({ role, on, field }) => role === 'use' && on === 'value' && formatPath(field.path) === path,
  );
}

export function nameChoices({ directory, takesAlternative }: Mention, scope: Scope): Choice[] {
  const inView = directory.all().flatMap((declaration) => {
    const alternatives = takesAlternative ? alternativeDirectory(declaration, scope) : undefined;
    return [
      choiceOf(declaration, directory.sort, scope),
      ...(alternatives?.all() ?? []).map((alternative) => ({
        ...choiceOf(alternative, alternatives?.sort ?? directory.sort, scope),
        value: `${declaration.name}/${alternative.name}`,
      })),
    ];
  });
  return directory.sort === DEVICE_CLASS ? [...inView, ...installedClasses(scope)] : inView;
}
