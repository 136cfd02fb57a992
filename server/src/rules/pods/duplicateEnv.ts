import type { Field } from '../../kube/field';
import { POD_KINDS, containersOf, podsOf } from '../../kube/podSpecs';
import { containsUnknown, sameValue } from '../../kube/value';
import { linkTo } from '../links';
import type { Rule } from '../rule';

/** `PATH=$(PATH):/opt` builds on the earlier value, and so does any entry between the two that names it. */
function isExpanded(name: string, entries: readonly Field[]): boolean {
  return entries.some((entry) => entry.get('value').isUnknown || entry.get('value').string?.includes(`$(${name})`));
}

export const duplicateEnv: Rule = {
  name: 'duplicate-env',
  severity: 'warning',
  kinds: POD_KINDS,
  manual: {
    summary: 'A container sets an environment variable twice.',
    details:
      'The last value wins, server-side apply refuses the list, and a later client-side apply may drop both. Not reported where the earlier value is used through `$(NAME)`.',
    example: `
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        containers:
          - name: web
            image: web
            env:
              - { name: LOG_LEVEL, value: debug }
              - { name: LOG_LEVEL, value: info }
      `,
  },
  check(object, { report }) {
    for (const container of podsOf(object).flatMap(({ spec }) => containersOf(spec))) {
      const entries = container.get('env').items();
      const lastIndex = new Map<string, number>();
      for (const [index, entry] of entries.entries()) {
        const name = entry.get('name').string;
        if (!name) continue;
        const before = lastIndex.get(name) ?? -1;
        const earlier = entries[before];
        lastIndex.set(name, index);
        if (!earlier || isExpanded(name, entries.slice(before + 1, index + 1))) continue;
        const isRepeat = sameValue(earlier.value, entry.value) && !containsUnknown(entry.value);
        const message = isRepeat
          ? `\`${name}\` is set twice, which server-side apply refuses. Remove one.`
          : `\`${name}\` is already set in this container, and this value hides the earlier one. Remove one.`;
        report(entry.get('name'), message, {
          related: [linkTo(object, 'The earlier value', earlier.get('name'))],
          fixes: [
            {
              title: 'Remove the earlier entry',
              safety: isRepeat ? 'safe' : 'unsafe',
              edits: [{ op: 'remove', path: earlier.path }],
            },
          ],
        });
      }
    }
  },
};
