// What a build's output means to a cluster, for the kinds that are generated. It shares no code with the migrations,
// and converts an object only from the version that it states, so a field in the wrong shape stays in sight.

const UNLIMITED = 2 ** 31 - 1;

function convertTemplate({ spec }) {
  const { devices } = spec.spec;
  devices.requests = devices.requests.map(({ name, firstAvailable, ...exactly }) => ({
    name,
    firstAvailable,
    exactly: Object.keys(exactly).length > 0 ? exactly : undefined,
  }));
}

function convertIngress({ spec }) {
  const backend = ({ serviceName, servicePort, ...rest }) => ({
    ...rest,
    service: { name: serviceName, port: { [typeof servicePort === 'number' ? 'number' : 'name']: servicePort } },
  });
  [spec.defaultBackend, spec.backend] = [spec.backend ? backend(spec.backend) : undefined, undefined];
  for (const path of spec.rules.flatMap(({ http }) => http.paths))
    Object.assign(path, { backend: backend(path.backend), pathType: path.pathType ?? 'ImplementationSpecific' });
}

function convertAutoscaler({ spec }) {
  for (const metric of spec.metrics) {
    const { targetAverageUtilization: averageUtilization, targetAverageValue: averageValue, ...rest } = metric.resource;
    const type = averageUtilization === undefined ? 'AverageValue' : 'Utilization';
    metric.resource = { ...rest, target: { type, averageUtilization, averageValue } };
  }
}

function convertDeployment({ metadata, spec }) {
  const { labels } = spec.template.metadata;
  metadata.labels ??= labels;
  spec.selector ??= { matchLabels: labels };
  spec.revisionHistoryLimit ??= UNLIMITED;
  spec.progressDeadlineSeconds ??= UNLIMITED;
  if (spec.strategy?.type !== 'Recreate')
    spec.strategy = { ...spec.strategy, rollingUpdate: { maxSurge: 1, maxUnavailable: 1 } };
}

function convertBudget({ spec }) {
  if (Object.keys(spec.selector?.matchLabels ?? {}).length === 0) delete spec.selector;
}

const CONVERSIONS = {
  'resource.k8s.io/v1beta1 ResourceClaimTemplate': convertTemplate,
  'networking.k8s.io/v1beta1 Ingress': convertIngress,
  'extensions/v1beta1 Ingress': convertIngress,
  'autoscaling/v2beta1 HorizontalPodAutoscaler': convertAutoscaler,
  'extensions/v1beta1 Deployment': convertDeployment,
  'policy/v1beta1 PodDisruptionBudget': convertBudget,
};

function settlePod(pod) {
  [pod.serviceAccountName, pod.serviceAccount] = [pod.serviceAccountName ?? pod.serviceAccount, undefined];
  pod.nodeSelector = Object.entries(pod.nodeSelector ?? {}).map(
    ([key, value]) => `${key.replace('beta.', '')}=${value}`,
  );
  pod.nodeSelector = [...new Set(pod.nodeSelector)].sort();
  pod.resourceClaims = pod.resourceClaims?.map(({ source, ...entry }) => ({ ...source, ...entry }));
  for (const container of pod.containers)
    container.env = Object.fromEntries((container.env ?? []).map(({ name, value }) => [name, value]));
}

/** For each name that a pod or a claim uses, whether it stands for something. */
function linksOf(objects) {
  const templates = objects.filter(({ kind }) => kind === 'ResourceClaimTemplate');
  const templateOf = (entry) => templates.find(({ metadata }) => metadata.name === entry?.resourceClaimTemplateName);
  const named = (items, name) => items?.find((item) => item.name === name);
  const hasRequest = (template, name) => {
    const [request, alternative] = name.split('/');
    const found = named(template?.spec.spec.devices.requests, request);
    return Boolean(alternative ? named(found?.firstAvailable, alternative) : found);
  };
  for (const template of templates)
    template.links = template.spec.spec.devices.constraints?.map(({ requests }) =>
      requests.map((name) => hasRequest(template, name)),
    );
  for (const object of objects.filter(({ kind }) => kind === 'Deployment')) {
    const pod = object.spec.template.spec;
    object.links = [
      pod.resourceClaims?.map((entry) => Boolean(templateOf(entry))),
      pod.containers.map(({ volumeMounts, resources }) => [
        volumeMounts?.map(({ name }) => Boolean(named(pod.volumes, name))),
        resources?.claims.map(({ name, request }) => {
          const entry = named(pod.resourceClaims, name);
          return [Boolean(entry), hasRequest(templateOf(entry), request)];
        }),
      ]),
    ];
  }
}

function sorted(value) {
  if (Array.isArray(value)) return value.map(sorted);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(Object.keys(value).sort().map((key) => [key, sorted(value[key])])); // prettier-ignore
}

/** One line for each object, in no version, with whether each of its references holds. */
export function meaningOf(built: readonly unknown[]): string[] {
  const objects = JSON.parse(JSON.stringify(built));
  for (const object of objects) {
    CONVERSIONS[`${object.apiVersion} ${object.kind}`]?.(object);
    delete object.apiVersion;
    if (object.kind === 'Deployment') settlePod(object.spec.template.spec);
  }
  linksOf(objects);
  return objects.map((object) => JSON.stringify(sorted(object)));
}
