import type { Field } from '../../kube/field';
import { nearest } from '../../kube/nearest';
import { LABEL_PREFIX, LEVELS, MODES, parseLevel, parseVersion } from '../../kube/podSecurity/policy';
import { changeTo, renameTo } from '../links';
import type { Rule, RuleContext } from '../rule';

const KEYS = MODES.flatMap((mode) => [LABEL_PREFIX + mode, `${LABEL_PREFIX}${mode}-version`]);

function checkValue(key: string, label: Field, { report }: RuleContext): void {
  const text = label.value === null ? '' : label.string;
  if (text === undefined) return;
  if (!key.endsWith('-version')) {
    const meant = nearest(text, LEVELS);
    if (!parseLevel(text))
      report(label, 'A Pod Security level is `privileged`, `baseline` or `restricted`.', {
        fixes: meant ? [changeTo(label, meant)] : [],
      });
  } else if (parseVersion(text) === undefined) {
    const minor = /^v?1\.0*(\d{1,3})(?:\.|$)/i.exec(text)?.[1];
    const meant = minor ? `v1.${minor}` : nearest(text, ['latest']);
    report(label, 'A Pod Security version is `latest` or has the form `v1.36`.', {
      fixes: meant ? [changeTo(label, meant)] : [],
    });
  }
}

export const podSecurityLabel: Rule = {
  name: 'pod-security-label',
  severity: 'error',
  kinds: ['Namespace'],
  standsAlone: true,
  manual: {
    summary: "A Namespace's Pod Security label has an invalid value or a misspelled name.",
    details: 'The API server refuses an invalid level or version. It ignores a misspelled label, so that is a warning.',
    example: `
      apiVersion: v1
      kind: Namespace
      metadata:
        name: web
        labels:
          pod-security.kubernetes.io/enforce: Restricted
      `,
  },
  check({ root }, context) {
    const labels = root.at('metadata', 'labels');
    for (const [key, label] of labels.entries()) {
      if (context.hasError(label)) continue;
      if (KEYS.includes(key)) checkValue(key, label, context);
      const meant = KEYS.includes(key) ? undefined : nearest(key, KEYS);
      if (!meant || labels.has(meant)) continue;
      context.report(label, `Pod Security ignores this label. Did you mean \`${meant}\`?`, {
        on: 'key',
        severity: 'warning',
        fixes: [renameTo(label, meant)],
      });
    }
  },
};
