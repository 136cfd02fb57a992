import { code } from '../../base/words';
import type { Field } from '../../kube/field';
import type { TypeSchema } from '../../kube/schema';
import { isInner } from '../../manifest/embedded';
import type { Rule } from '../rule';

const WORD = /^(y|yes|on|n|no|off)$/i;
const WORD_AS_VALUE = /: +(y|yes|on|n|no|off)\s*([,}#]|$)/im;

function* booleansIn(field: Field, schema: TypeSchema | undefined): Generator<Field> {
  if (schema?.type === 'boolean' && field.boolean !== undefined) yield field;
  for (const child of schema ? field.children() : [])
    yield* booleansIn(child, schema?.fields?.get(String(child.key)) ?? schema?.items);
}

export const booleanWord: Rule = {
  name: 'boolean-word',
  severity: 'error',
  evidence: 'type',
  manual: {
    summary: '`yes`, `no`, `on` or `off` for a boolean, in a file that Kustomize builds.',
    details:
      'kubectl reads such a word as a boolean. Kustomize reads it as text and writes it out in quotes, which the API server refuses.',
    example: 'apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: train\nautomountServiceAccountToken: no\n',
    files: { 'kustomization.yaml': 'resources:\n  - main.yaml\n' },
  },
  check({ document, root, apiVersion, kind }, { schemas, scope, report }) {
    if (!WORD_AS_VALUE.test(document.text)) return;
    if (!isInner(document) && !scope.kustomizations.roleOf(document.file).isBuilt) return;
    for (const field of booleansIn(root, schemas.schemaOf(apiVersion, kind))) {
      const inSource = document.spanOf(field.path);
      const word = document.text.slice(inSource.start, inSource.end);
      if (!WORD.test(word)) continue;
      const text = String(field.boolean);
      report(
        field,
        `Kustomize turns ${code(word)} into text, and ${code(String(field.key))} takes a boolean. Write \`${text}\`.`,
        {
          inSource,
          fixes: [{ title: `Change to ${text}`, safety: 'safe', edits: [{ op: 'source', ...inSource, text }] }],
        },
      );
    }
  },
};
