import type { Rule } from '../rule';
import { reportProblems } from './problems';

export const yamlSyntax: Rule = {
  name: 'yaml-syntax',
  severity: 'error',
  manual: {
    summary: 'Text that kubectl cannot read as YAML or JSON.',
    details: 'Only the first error of a document is shown, since the others follow from it. Templates are exempt.',
    example: 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: notes\ndata:\n  motd: Note: restart at noon\n',
  },
  checkDocument: (document, context) => reportProblems('syntax', document, context),
};
