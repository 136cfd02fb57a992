import type { Field } from '../../../kube/field';
import { formatPath } from '../../../kube/value';
import { type Typing, typingAt } from '../../../manifest/typing';
import type { Completion, Cursor } from '../../provider';
import { keyChoices, valueChoices } from '../choices';
import type { Choice } from '../choices/choice';
import { mayBecomeObject } from '../choices/types';
import { ownFormatOf, rootAround, shapeAt, type Spot } from '../shapes';
import { type Shape, shapeOf } from '../shapes/shape';
import { fieldCompletions } from './fields';
import { keyInsertion, valueInsertion } from './insertion';
import { snippetCompletions } from './snippets';
import { typeCompletions } from './types';

export function complete(cursor: Cursor): Completion[] {
  const typing = typingAt(cursor.document, cursor.offset);
  return typing ? completionsFor(typing, cursor) : [];
}

function completionsFor(typing: Typing, cursor: Cursor): Completion[] {
  const { document, field, on } = typing;
  const spot: Spot = { scope: cursor.scope, document, field };
  const shape = shapeAt(spot);
  const root = ownFormatOf(spot) ? undefined : rootAround(spot);
  const depth = root && field.path.length - root.path.length;
  if (root && depth === 1 && on === 'value' && (field.key === 'kind' || field.key === 'apiVersion')) {
    const keys = root.entries().map(([key]) => key);
    const isWanted = !cursor.besideYamlExtension && mayBecomeObject(keys, root, cursor.scope);
    return isWanted ? typeCompletions(typing, root, cursor) : [];
  }
  if (root && depth === 0 && on !== 'value' && !shape) return openings(typing, root, cursor);
  if (on === 'value' || (on === 'item' && shape?.form === 'scalar')) return values(typing, shape, spot, cursor);
  if (shape?.form === 'list' && on === 'key' && !typing.inFlow) {
    const item = typingAt(cursor.document, cursor.offset, typing.style.dash);
    return item && typeof item.field.key === 'number' && item.lead !== '' ? completionsFor(item, cursor) : [];
  }
  if (shape?.form === 'object') return fields(typing, shape, cursor);
  return shape?.form === 'map' ? mapKeys(typing, shape, spot) : [];
}

/**
 * After `- name: a` and Enter, an editor leaves the cursor under the dash. From there, a field that the item lacks
 * goes into it, and only one that it has starts the next item.
 */
function fields(typing: Typing, shape: Shape, cursor: Cursor): Completion[] {
  const offer = (at: Typing): Completion[] => fieldCompletions(at, shape, cursor.scope, !!cursor.besideYamlExtension);
  if (!typing.lead.startsWith('-')) return offer(typing);
  const indentation = ' '.repeat(typing.style.dash.length);
  const inLastItem = typing.field.key === 0 ? undefined : typingAt(cursor.document, cursor.offset, indentation);
  if (!inLastItem || formatPath(inLastItem.field.path.slice(0, -1)) !== formatPath(typing.field.path.slice(0, -1))) {
    return offer(typing);
  }
  const starting = offer(typing).filter(({ label }) => inLastItem.siblings.includes(label));
  return [...offer(inLastItem), ...starting.map((item) => ({ ...item, label: `- ${item.label}` }))];
}

/** At the top of what is not yet an object. */
function openings(typing: Typing, root: Field, { scope, document, besideYamlExtension }: Cursor): Completion[] {
  const { siblings, inFlow, column, hasColon } = typing;
  if (!mayBecomeObject(siblings, root, scope)) return [];
  const isEmpty = siblings.length === 0 && root.path.length === 0;
  if (!inFlow && (document.file.endsWith('.json') || (isEmpty && column > 0))) return [];
  const anyObject = shapeOf(scope, scope.schemas.schemaOf('v1', 'PodTemplate'));
  const wanted = isEmpty ? ['apiVersion', 'kind'] : ['apiVersion', 'kind', 'metadata'];
  const keys = anyObject ? fieldCompletions(typing, anyObject, scope, !!besideYamlExtension) : [];
  const snippets = isEmpty && !inFlow && !hasColon ? snippetCompletions(typing, scope.target) : [];
  return [...keys.filter(({ label }) => wanted.includes(label)), ...snippets];
}

function values(typing: Typing, shape: Shape | undefined, spot: Spot, cursor: Cursor): Completion[] {
  const { field } = spot;
  const listed = typeof field.key === 'number' ? (field.parent?.items().map(({ value }) => value) ?? []) : [];
  const offer = (kind: Completion['kind'], choices: readonly Choice[]): Completion[] =>
    choices
      .filter(({ value }) => !listed.includes(value) && (typeof value === 'string' || typing.quote === ''))
      .map(({ value, ...about }) => ({ ...about, ...valueInsertion(typing, value), label: String(value), kind }));
  const plain = !shape || (cursor.besideYamlExtension && shape.isUpstream) ? [] : shape.values;
  return [
    ...offer(
      'value',
      plain.map((value) => ({ value })),
    ),
    ...offer('reference', valueChoices(shape, spot)),
  ];
}

function mapKeys(typing: Typing, shape: Shape, spot: Spot): Completion[] {
  const entry = shape.element();
  if (!entry) return [];
  return keyChoices(shape, spot)
    .map(({ value, ...about }) => ({ ...about, label: String(value), kind: 'field' as const }))
    .filter(({ label }) => !typing.siblings.includes(label))
    .map((choice) => ({ ...choice, ...keyInsertion(typing, choice.label, entry) }));
}
