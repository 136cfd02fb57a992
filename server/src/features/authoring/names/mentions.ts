import * as sorts from './sorts';
import { CLAIM_KINDS, claimSpecOf, RESOURCE_GROUP } from '../../../kube/claims';
import type { Field } from '../../../kube/field';
import { containersOf, podsOf, type PodSource } from '../../../kube/podSpecs';
import type { Path } from '../../../kube/value';
import type { KubeObject } from '../../../manifest/objects';
import { builtNamesakes, patchedBy, startOfName } from '../../../workspace/kustomize/together';
import { SCHEDULING_GROUP, claimOf, workloadOf } from '../../../workspace/references';
import type { Scope } from '../../../workspace/scope';
import {
  COMPUTE_DOMAIN,
  counterSetDirectory,
  type Declaration,
  declared,
  directoryOf,
  fieldsInParts,
  mayBeNamed,
  isPatch,
  nameFieldOf,
  objectDirectory,
  partDirectory,
  pathWithin,
  type Directory,
} from './directory';
import type { Sort } from './sorts';

/** A place where a name is written, or is about to be. */
export interface Mention {
  readonly object: KubeObject;
  readonly field: Field;
  readonly role: 'declaration' | 'use';
  /** Where a use is looked up, or among which names a declaration must be unique. */
  readonly directory: Directory;
  /** Empty if the value is templated or not a string. */
  readonly name: string;
  /** Where the name starts in the field's value, or in its key. */
  readonly start: number;
  readonly on: 'key' | 'value';
  /** A request may be followed by `/alternative` here. */
  readonly takesAlternative?: boolean;
}

type Links = readonly (readonly [sort: Sort, pattern: string])[];

const ENTRY_LINKS: Links = [
  [sorts.CLAIM, 'resourceClaims.*.resourceClaimName'],
  [sorts.CLAIM_TEMPLATE, 'resourceClaims.*.resourceClaimTemplateName'],
  [sorts.PRIORITY_CLASS, 'priorityClassName'],
];

const POD_LINKS: Links = [
  ...ENTRY_LINKS,
  [sorts.CLAIM, 'resourceClaims.*.source.resourceClaimName'],
  [sorts.CLAIM_TEMPLATE, 'resourceClaims.*.source.resourceClaimTemplateName'],
  [sorts.POD_GROUP, 'schedulingGroup.podGroupName'],
  [sorts.WORKLOAD, 'workloadRef.name'],
  [sorts.WORKLOAD, 'workloadRef.name'],
  [sorts.SERVICE_ACCOUNT, 'serviceAccountName'],
  [sorts.RUNTIME_CLASS, 'runtimeClassName'],
  [sorts.SECRET, 'imagePullSecrets.*.name'],
  [sorts.SECRET, 'volumes.*.secret.secretName'],
  [sorts.SECRET, 'volumes.*.projected.sources.*.secret.name'],
  [sorts.CONFIG_MAP, 'volumes.*.configMap.name'],
  [sorts.CONFIG_MAP, 'volumes.*.projected.sources.*.configMap.name'],
  [sorts.VOLUME_CLAIM, 'volumes.*.persistentVolumeClaim.claimName'],
];

const CONTAINER_LINKS: Links = [
  [sorts.SECRET, 'env.*.valueFrom.secretKeyRef.name'],
  [sorts.SECRET, 'envFrom.*.secretRef.name'],
  [sorts.CONFIG_MAP, 'env.*.valueFrom.configMapKeyRef.name'],
  [sorts.CONFIG_MAP, 'envFrom.*.configMapRef.name'],
];

const CLAIM_LINKS: Links = [
  [sorts.DEVICE_CLASS, 'devices.requests.*.deviceClassName'],
  [sorts.DEVICE_CLASS, 'devices.requests.*.exactly.deviceClassName'],
  [sorts.DEVICE_CLASS, 'devices.requests.*.firstAvailable.*.deviceClassName'],
];

const REQUEST_USES = ['devices.constraints.*.requests.*', 'devices.config.*.requests.*'];
const ALLOCATED_REQUESTS = ['status.allocation.devices.results.*.request', 'status.allocation.devices.config.*.requests.*']; // prettier-ignore
const VOLUME_USES = ['volumeMounts.*.name', 'volumeDevices.*.name', 'env.*.valueFrom.fileKeyRef.volumeName'];
const STATEFUL_VOLUMES = ['spec', 'volumeClaimTemplates', '*', 'metadata', 'name'];
const TEMPLATE_NAMES = ['spec', 'podGroupTemplates', '*', 'name'];

/** Resource names that hold a class's name: in a container's resources, and in a quota. */
const CLASS_IN_KEY =
  /(?<=^(?:requests\.)?deviceclass\.resource\.kubernetes\.io\/).+|^.+(?=\.deviceclass\.resource\.k8s\.io\/devices$)/;

function select(field: Field, ...patterns: string[]): Field[] {
  return patterns.flatMap((pattern) => field.select(...pattern.split('.')));
}

export function alternativeDirectory(
  request: { object: KubeObject; field: Field } | undefined,
  scope: Scope,
): Directory {
  if (!request?.field.parent) return directoryOf(sorts.ALTERNATIVE, () => []);
  const { object, field } = request;
  const requests = [...pathWithin(object, request.field.parent).slice(0, -1), '*'];
  return directoryOf(sorts.ALTERNATIVE, () =>
    fieldsInParts(object, scope, requests)
      .filter((each) => (each.object === object ? each.field.key === field.parent?.key : mayBeNamed(each.field, field)))
      .flatMap((each) =>
        each.field.select('firstAvailable', '*', 'name').flatMap((name) => declared(each.object, name)),
      ),
  );
}

function requestNames(claim: KubeObject): Path {
  return [...pathWithin(claim, claimSpecOf(claim)), 'devices', 'requests', '*', 'name'];
}

/** Every name that an object declares or uses. */
export function mentionsIn(object: KubeObject, scope: Scope): Mention[] {
  return new Collector(object, scope).collect();
}

class Collector {
  private readonly mentions: Mention[] = [];

  constructor(
    private readonly object: KubeObject,
    private readonly scope: Scope,
  ) {}

  collect(): Mention[] {
    const { group, kind, root } = this.object;
    const isDomain = group === COMPUTE_DOMAIN.group && kind === COMPUTE_DOMAIN.kind;
    const sort = isDomain ? sorts.CLAIM_TEMPLATE : sorts.sortOf(this.object);
    const name = nameFieldOf(this.object);
    if (sort && !isPatch(this.object, this.scope)) this.add('declaration', this.objects(sort), [name]);
    else if (sort && !name.isUnset) {
      const bases = (): Declaration[] =>
        patchedBy(this.object, this.scope).flatMap((base) => declared(base, nameFieldOf(base)));
      const known = this.objects(sort);
      const own = directoryOf(sort, bases);
      const findAll = (wanted: string): Declaration[] => (bases().length > 0 ? own : known).findAll(wanted);
      this.add('use', { ...known, findAll, find: (wanted) => findAll(wanted)[0] }, [name]);
    }

    for (const pod of podsOf(this.object)) this.pod(pod);
    if (group === RESOURCE_GROUP && CLAIM_KINDS.includes(kind)) this.claim();
    else if (group === RESOURCE_GROUP && kind === 'ResourceSlice') this.slice();
    else if (group === SCHEDULING_GROUP && kind === 'PodGroup') this.podGroup();
    else if (group === SCHEDULING_GROUP && kind === 'Workload') this.workload();
    else if (group === 'batch' && root.get('spec').has('scheduling')) this.groupSpec(root.at('spec', 'scheduling'));
    else if (group === '' && kind === 'ResourceQuota') this.classesInKeys(select(root, 'spec.hard.*'));
    return this.mentions;
  }

  private pod({ spec }: PodSource): void {
    const path = pathWithin(this.object, spec);
    const entries = this.declare(sorts.CLAIM_ENTRY, [...path, 'resourceClaims', '*', 'name']);
    const volumes = this.declare(sorts.VOLUME, [...path, 'volumes', '*', 'name'], STATEFUL_VOLUMES);
    this.link(spec, POD_LINKS);
    this.add('use', entries, select(this.object.root, 'status.resourceClaimStatuses.*.name'));
    for (const container of containersOf(spec)) {
      this.link(container, CONTAINER_LINKS);
      this.add('use', volumes, select(container, ...VOLUME_USES));
      this.classesInKeys(select(container, 'resources.limits.*', 'resources.requests.*'));
      for (const used of select(container, 'resources.claims.*')) {
        this.add('use', entries, select(used, 'name'));
        this.add('use', this.requestsBehind(path, used), select(used, 'request'));
      }
    }
  }

  /** The requests of the claim or template that a container's claim leads to. */
  private requestsBehind(podSpec: Path, used: Field): Directory {
    const { scope } = this;
    return directoryOf(sorts.REQUEST, () =>
      fieldsInParts(this.object, scope, [...podSpec, 'resourceClaims', '*'])
        .filter(({ field }) => mayBeNamed(field, used.get('name')))
        .flatMap(({ object, field }) => {
          const reference = claimOf(object, field.has('source') ? field.get('source') : field, scope);
          if (!reference) return [];
          const built = builtNamesakes(object, reference.group, reference.kind, reference.name, scope);
          return built.length > 0 ? built : (reference.target ?? []);
        })
        .flatMap((claim) => partDirectory(sorts.REQUEST, claim, scope, requestNames(claim)).all()),
    );
  }

  private claim(): void {
    const { object, scope } = this;
    const spec = claimSpecOf(object);
    const requests = this.declare(sorts.REQUEST, requestNames(object));
    for (const request of select(spec, 'devices.requests.*')) {
      const directory = alternativeDirectory({ object, field: request.get('name') }, scope);
      this.add('declaration', directory, select(request, 'firstAvailable.*.name'));
    }
    this.link(spec, CLAIM_LINKS);
    for (const field of [...select(spec, ...REQUEST_USES), ...select(object.root, ...ALLOCATED_REQUESTS)]) {
      const [name = '', alternative] = (field.string ?? '').split('/');
      this.add('use', requests, [field], { name, takesAlternative: true });
      if (alternative === undefined) continue;
      this.add('use', alternativeDirectory(requests.find(name), scope), [field], {
        name: alternative,
        start: name.length + 1,
      });
    }
  }

  private slice(): void {
    const { root } = this.object;
    const sets = counterSetDirectory(this.object, this.scope);
    const uses = ['spec.devices.*.consumesCounters.*.counterSet', 'spec.devices.*.basic.consumesCounters.*.counterSet'];
    this.add('declaration', sets, select(root, 'spec.sharedCounters.*.name'));
    this.add('use', sets, select(root, ...uses));
  }

  private podGroup(): void {
    const { object, scope } = this;
    const spec = object.root.get('spec');
    const templates = directoryOf(sorts.GROUP_TEMPLATE, () => {
      const workload = workloadOf(object, scope)?.target;
      return workload ? partDirectory(sorts.GROUP_TEMPLATE, workload, scope, TEMPLATE_NAMES).all() : [];
    });
    this.groupSpec(spec);
    this.link(spec, [
      [sorts.WORKLOAD, 'podGroupTemplateRef.workload.workloadName'],
      [sorts.WORKLOAD, 'workloadRef.workloadName'],
    ]);
    this.add('use', templates, select(spec, 'podGroupTemplateRef.workload.podGroupTemplateName'));
    this.add('use', templates, select(spec, 'workloadRef.templateName'));
  }

  private workload(): void {
    this.declare(sorts.GROUP_TEMPLATE, TEMPLATE_NAMES);
    for (const template of select(this.object.root, 'spec.podGroupTemplates.*')) this.groupSpec(template);
  }

  private groupSpec(spec: Field): void {
    this.declare(sorts.CLAIM_ENTRY, [...pathWithin(this.object, spec), 'resourceClaims', '*', 'name']);
    this.link(spec, ENTRY_LINKS);
  }

  private classesInKeys(fields: readonly Field[]): void {
    for (const field of fields) {
      const match = CLASS_IN_KEY.exec(String(field.key));
      if (match)
        this.add('use', this.objects(sorts.DEVICE_CLASS), [field], { name: match[0], start: match.index, on: 'key' });
    }
  }

  private link(from: Field, links: Links): void {
    for (const [sort, pattern] of links)
      for (const field of select(from, pattern))
        this.add('use', this.objects(sort), [field], this.withoutPrefix(sort, field));
  }

  /** Where Kustomize does not rename a reference, users write it with the prefix that the build gives its object. */
  private withoutPrefix({ group = '', title, syntax }: Sort, { string: text }: Field): Partial<Mention> {
    const [named] = syntax && text ? builtNamesakes(this.object, group, title, text, this.scope) : [];
    return named?.name && text ? { name: named.name, start: startOfName(text, named, this.scope) } : {};
  }

  private declare(sort: Sort, ...patterns: Path[]): Directory {
    const directory = partDirectory(sort, this.object, this.scope, ...patterns);
    for (const pattern of patterns) this.add('declaration', directory, this.object.root.select(...pattern));
    return directory;
  }

  private objects(sort: Sort): Directory {
    return objectDirectory(sort, this.object, this.scope);
  }

  private add(role: Mention['role'], directory: Directory, fields: readonly Field[], more?: Partial<Mention>): void {
    const { object } = this;
    for (const field of fields) {
      this.mentions.push({ object, field, role, directory, name: field.string ?? '', start: 0, on: 'value', ...more });
    }
  }
}
