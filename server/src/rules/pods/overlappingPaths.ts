import type { Field } from '../../kube/field';
import { POD_KINDS, podsOf } from '../../kube/podSpecs';
import { linkTo } from '../links';
import type { Rule } from '../rule';

function filesOf(volume: Field): Field[] {
  const sources = [volume, ...volume.select('projected', 'sources', '*')].flatMap((holder) => holder.children());
  const paths = sources.flatMap((source) => [
    ...source.select('items', '*', 'path'),
    ...(['serviceAccountToken', 'clusterTrustBundle'].includes(String(source.key)) ? source.select('path') : []),
  ]);
  // An optional source is a deliberate override, or fallback, of the same file.
  return paths.filter((path) => path.string && path.parent?.parent?.parent?.get('optional').boolean !== true);
}

export const overlappingPaths: Rule = {
  name: 'overlapping-paths',
  severity: 'warning',
  kinds: POD_KINDS,
  manual: {
    summary: 'Two items of a volume are written to the same path, or one below the other.',
    details: 'One file replaces the other, or the volume cannot be set up because a file would have to be a folder.',
    example: `
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        containers: [{ name: web, image: web }]
        volumes:
          - name: settings
            configMap:
              name: settings
              items:
                - { key: server, path: app.conf }
                - { key: logging, path: app.conf }
      `,
  },
  check(object, { report, hasError }) {
    for (const volume of podsOf(object).flatMap(({ spec }) => spec.get('volumes').items())) {
      const files = filesOf(volume);
      for (const [index, file] of files.entries()) {
        const own = `${file.string}/`;
        const other = files
          .slice(0, index)
          .find(({ string }) => own.startsWith(`${string}/`) || string?.startsWith(own));
        if (!other || hasError(volume)) continue;
        const message =
          other.string === file.string
            ? `Another item of this volume is also written to \`${file.string}\`, so only one of them appears.`
            : `\`${other.string}\` is a file of this volume too, and one path cannot be both a file and a folder.`;
        report(file, message, { related: [linkTo(object, 'The other item', other)] });
      }
    }
  },
};
