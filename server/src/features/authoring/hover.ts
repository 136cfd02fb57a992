import { kindDefinedBy } from '../../kube/definitions';
import type { KubeObject } from '../../manifest/objects';
import type { Span } from '../../manifest/syntax/tree';
import { definitionsOf } from '../../workspace/definitions';
import type { Scope } from '../../workspace/scope';
import { type Documentation, type Markdown, markup, paragraphs } from '../markdown';
import type { Cursor, Hover } from '../provider';
import { keyChoices, valueChoices } from './choices';
import type { Choice } from './choices/choice';
import { describeKind } from './choices/types';
import { describe, summaryOf } from './describe';
import { branchesOf } from './names/resolve';
import { objectAround, shapeAt, type Spot } from './shapes';
import { definedShape } from './shapes/foreign';
import { availability } from './shapes/kinds';

interface Token extends Spot {
  readonly on: 'key' | 'value';
  readonly span: Span;
}

/** In a template, it may be in any branch. */
function tokenAt({ document: trunk, offset, scope }: Cursor): Token | undefined {
  for (const document of branchesOf(trunk)) {
    const { path, on } = document.hitTest(offset);
    if (on === 'between' || path.length === 0) continue;
    const span = document.spanOf(path, on);
    if (span.start <= offset && offset <= span.end)
      return { scope, document, field: document.root.at(...path), on, span };
  }
  return undefined;
}

function titled(name: unknown, summary: string | undefined, body: Documentation | undefined): Markdown {
  return paragraphs(markup`**${{ code: String(name) }}**${summary ? ` · ${summary}` : ''}`, body);
}

function choiceText(choices: readonly Choice[], value: unknown): Markdown | undefined {
  const choice = choices.find((candidate) => candidate.value === value);
  return choice?.detail === undefined ? undefined : titled(value, choice.detail, choice.documentation);
}

function fieldText(spot: Spot, ownOnly: boolean): Markdown | undefined {
  const { field, scope } = spot;
  const shape = shapeAt(spot);
  if (!shape) return undefined;
  const body = describe(shape, field.parent, scope, ownOnly);
  if (body.source === '' && ownOnly && shape.isUpstream) return undefined;
  return titled(typeof field.key === 'number' ? field.parent?.key : field.key, summaryOf(shape), body);
}

function keyText(spot: Spot, ownOnly: boolean): Markdown | undefined {
  const owner = spot.field.parent && { ...spot, field: spot.field.parent };
  const ownerShape = owner && shapeAt(owner);
  if (ownerShape?.form !== 'map' || !owner) return fieldText(spot, ownOnly);
  return choiceText(keyChoices(ownerShape, owner), spot.field.key);
}

function customKindText(object: KubeObject, scope: Scope, ownOnly: boolean): Markdown | undefined {
  const [definition] = definitionsOf(object, scope)?.copies ?? [];
  const shape = definedShape(object, scope);
  if (!definition || !shape) return undefined;
  const reach = kindDefinedBy(definition.root)?.namespaced ? 'namespaced' : 'cluster-wide';
  const source = markup`Checked against the CRD in ${{ code: scope.displayPath(definition.document.file) }}.`;
  return titled(
    object.kind,
    `${object.apiVersion} · ${reach}`,
    paragraphs(describe(shape, undefined, scope, ownOnly), source),
  );
}

function typeText(spot: Spot, ownOnly: boolean): Markdown | undefined {
  const object = objectAround(spot);
  const info = object && spot.scope.schemas.info(object.apiVersion, object.kind);
  if (!info) return object && spot.field.key === 'kind' ? customKindText(object, spot.scope, ownOnly) : undefined;
  const isKind = spot.field.key === 'kind';
  const body = isKind ? describeKind(info, spot.scope, ownOnly) : paragraphs(availability(info));
  const summary = isKind ? `${info.apiVersion} · ${info.namespaced ? 'namespaced' : 'cluster-wide'}` : undefined;
  return body.source ? titled(isKind ? info.kind : info.apiVersion, summary, body) : undefined;
}

/** Most values are the user's own words, and a hover on each would only be in the way. */
function valueText(spot: Spot, ownOnly: boolean): Markdown | undefined {
  const { field } = spot;
  const isType = field.key === 'kind' || field.key === 'apiVersion';
  if (isType && field.path.length - 1 === objectAround(spot)?.root.path.length) return typeText(spot, ownOnly);
  const shape = shapeAt(spot);
  const isOneOfFew = field.isSet && shape !== undefined && shape.values.length > 0;
  return isOneOfFew ? fieldText(spot, ownOnly) : choiceText(valueChoices(shape, spot), field.value);
}

export function hover(cursor: Cursor): Hover | undefined {
  const token = tokenAt(cursor);
  if (!token) return undefined;
  const markdown = (token.on === 'key' ? keyText : valueText)(token, cursor.besideYamlExtension === true);
  return markdown === undefined ? undefined : { markdown, span: token.span };
}
