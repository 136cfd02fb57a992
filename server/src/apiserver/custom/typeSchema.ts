import { cached, once } from '../../base/collections';
import type { ApiSchemas } from '../../kube/apiSchemas';
import { isIntOrString, isResource, isSwitchedOn, valuesSchemaOf } from '../../kube/definitions';
import type { Field } from '../../kube/field';
import type { Scalar, TypeSchema } from '../../kube/schema';
import { isMap } from '../../kube/value';
import type { ManifestDocument } from '../../manifest/document';
import { formatOf } from './formats';

const ANYTHING: TypeSchema = { type: 'any' };
/** `additionalProperties: true` takes any key, but knows no field below it. */
const ANY_SCALAR: TypeSchema = { type: 'any', fields: new Map() };
const SCALARS = ['string', 'integer', 'number', 'boolean'] as const;

function typeOf(schema: Field): TypeSchema['type'] {
  const type = schema.get('type').string;
  if (isIntOrString(schema)) return 'int-or-string';
  if (type === 'object') return valuesSchemaOf(schema) && !isResource(schema) ? 'map' : 'object';
  return type === 'array' ? 'list' : (SCALARS.find((scalar) => scalar === type) ?? 'any');
}

function choicesOf(schema: Field): Scalar[] | undefined {
  const choices = schema.select('enum', '*').filter(({ value }) => value !== null);
  const scalars = choices.flatMap((choice) => choice.string ?? choice.number ?? choice.boolean ?? []);
  return scalars.length > 0 && scalars.length === choices.length ? scalars : undefined;
}

/** Reads the schemas of one CRD. Each is read when it is first reached, since most of a large CRD never is. */
class Reader {
  constructor(
    private readonly document: ManifestDocument,
    private readonly builtIn: ApiSchemas,
  ) {}

  /** `inOpenList`: the items of a list that keeps unknown fields keep theirs. */
  read(schema: Field, inOpenList = false): TypeSchema {
    if (!isMap(schema.value)) return ANYTHING;
    const { document } = this;
    const [type, format, about] = [typeOf(schema), schema.get('format').string, schema.get('description')];
    const isOpen = inOpenList || isSwitchedOn(schema, 'x-kubernetes-preserve-unknown-fields');
    const fields = once(() => (type === 'object' || schema.has('properties') ? this.fieldsOf(schema) : undefined));
    const items = once(() =>
      type === 'list' ? this.read(schema.get('items'), isOpen) : this.othersOf(schema, isOpen),
    );
    return {
      type,
      openApi: schema,
      bits: type === 'integer' && format === 'int32' ? 32 : 64,
      format: type === 'string' && formatOf(schema) ? format : undefined,
      enum: choicesOf(schema),
      required: schema.select('required', '*').flatMap(({ string }) => string ?? []),
      // Prose about `$(NAME)` looks like a placeholder.
      get description() {
        return about.isUnknown ? document.textOf(about.path) : about.string;
      },
      get fields() {
        return fields();
      },
      get items() {
        return items();
      },
    };
  }

  private fieldsOf(schema: Field): ReadonlyMap<string, TypeSchema> {
    const properties = schema.get('properties').entries();
    const fields = new Map(properties.map(([name, property]) => [name, this.read(property)]));
    const common = isResource(schema) ? this.builtIn.schemaOf('v1', 'PodTemplate')?.fields : undefined;
    for (const name of ['apiVersion', 'kind', 'metadata']) {
      const field = common?.get(name);
      if (field && (name === 'metadata' || !fields.has(name))) fields.set(name, field);
    }
    return fields;
  }

  private othersOf(schema: Field, isOpen: boolean): TypeSchema | undefined {
    const [values, others] = [valuesSchemaOf(schema), schema.get('additionalProperties')];
    if (values) return this.read(values);
    if (others.value === true) return ANY_SCALAR;
    return isOpen || others.isUnknown || schema.get('properties').isUnknown ? ANYTHING : undefined;
  }
}

const byTarget = new WeakMap<ApiSchemas, WeakMap<object, TypeSchema>>();

/** The type of a custom resource, from the `openAPIV3Schema` in the document of its CRD. */
export function fromOpenApi(schema: Field, document: ManifestDocument, builtIn: ApiSchemas): TypeSchema {
  const known = cached(byTarget, builtIn, () => new WeakMap());
  return isMap(schema.value) ? cached(known, schema.value, () => new Reader(document, builtIn).read(schema)) : ANYTHING;
}
