import type { Field } from '../../kube/field';
import { POD_KINDS, podsOf } from '../../kube/podSpecs';
import { containsUnknown, sameValue } from '../../kube/value';
import { linkTo } from '../links';
import type { Fix, Rule } from '../rule';

/** Those of regular containers and sidecars, which run side by side. */
function livePorts(spec: Field): Field[] {
  const sidecars = spec.select('initContainers', '*').filter((init) => init.get('restartPolicy').string === 'Always');
  return [...spec.get('containers').items(), ...sidecars].flatMap((container) => container.get('ports').items());
}

function numberOf(port: Field): string | undefined {
  const [number, protocol] = [port.get('containerPort').number, port.get('protocol')];
  return number === undefined || protocol.isUnknown ? undefined : `${number}/${protocol.string || 'TCP'}`;
}

const containerOf = (port: Field): Field | undefined => port.parent?.parent;
const ownerOf = (port: Field): string => `container \`${containerOf(port)?.get('name').string ?? ''}\``;

export const duplicatePort: Rule = {
  name: 'duplicate-port',
  severity: 'warning',
  kinds: POD_KINDS,
  manual: {
    summary: 'A pod declares a port, or a port name, twice.',
    details:
      'Containers share one network, so only one can listen on a port, and a Service finds only the first port of a name. Within a container, server-side apply refuses the list. Init containers that end before the others start are not compared.',
    example: `
      apiVersion: v1
      kind: Pod
      metadata: { name: web }
      spec:
        containers:
          - name: web
            image: web
            ports: [{ name: metrics, containerPort: 9090 }]
          - name: proxy
            image: proxy
            ports: [{ name: metrics, containerPort: 9091 }]
      `,
  },
  check(object, { report, hasError }) {
    for (const { spec } of podsOf(object)) {
      const ports = livePorts(spec);
      for (const [index, port] of ports.entries()) {
        if (index === 0 || hasError(port)) continue;
        const [number, name, earlier] = [numberOf(port), port.get('name').string, ports.slice(0, index)];
        const twin = earlier.find((other) => number !== undefined && numberOf(other) === number);
        const namesake = earlier.find(
          (other) => name && other.get('name').string === name && containerOf(other) !== containerOf(port),
        );
        if (twin) {
          const isOwn = containerOf(twin) === containerOf(port);
          const isRepeat = isOwn && sameValue(twin.value, port.value) && !containsUnknown(port.value);
          const remove: Fix = {
            title: 'Remove the repeated port',
            safety: 'safe',
            edits: [{ op: 'remove', path: port.path }],
          };
          report(
            port.get('containerPort'),
            isOwn
              ? `Port ${number} is listed twice in this container, which server-side apply refuses; a client-side update may drop one.`
              : `Port ${number} is also declared by ${ownerOf(twin)}. They share one network, so only one can listen on it.`,
            { related: [linkTo(object, 'The same port', twin.get('containerPort'))], fixes: isRepeat ? [remove] : [] },
          );
        } else if (namesake) {
          report(
            port.get('name'),
            `Port name \`${name}\` is also used by ${ownerOf(namesake)}, so a Service that names it never reaches this port.`,
            {
              related: [linkTo(object, 'The same name', namesake.get('name'))],
            },
          );
        }
      }
    }
  },
};
