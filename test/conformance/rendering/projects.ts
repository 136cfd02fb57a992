import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';

const FIXTURES = join(dirname(fileURLToPath(import.meta.url)), 'fixtures');

const chart = (folder, ...values) => ({ chart: folder, values });
const overlay = (folder) => ({ kustomize: folder });

/** By the name of the checkout. docs/conformance.md gives the commits. */
const PUBLIC = {
  'llm-d-modelservice': ['dra', 'pd', 'cpu'].map((name) =>
    chart('charts/llm-d-modelservice', `examples/values-${name}.yaml`),
  ),
  'production-stack': ['02-basic-config', '06-shared-storage'].map((name) =>
    chart('helm', `tutorials/assets/values-${name}.yaml`),
  ),
  'gpu-operator': [chart('deployments/gpu-operator')],
  'dra-driver-nvidia-gpu': [
    { ...chart('deployments/helm/dra-driver-nvidia-gpu', { gpuResourcesEnabledOverride: true }), namespace: 'nvidia' },
  ],
  dranet: [chart('deployments/helm/dranet')],
  kuberay: [
    chart('helm-chart/kuberay-apiserver'),
    chart('helm-chart/kuberay-operator'),
    overlay('apiserver/deploy/local/secure'),
    overlay('apiserver/deploy/local/e2e'),
  ],
  kueue: [chart('charts/kueue'), overlay('config/kueueviz')],
  trainer: [overlay('manifests/base/manager')],
  kserve: [chart('charts/kserve-resources'), overlay('config/localmodels')],
  'talos-argocd-proxmox': [overlay('my-apps/development/posthog')],
};

/** The fixtures, or with `repositories` the public checkouts in that folder. */
export function projectsIn(repositories = undefined) {
  if (repositories)
    return Object.entries(PUBLIC).map(([name, render]) => ({ name, source: join(repositories, name), render }));
  return ['serve', 'train'].map((name) => {
    const source = join(FIXTURES, name);
    return { name, source, render: parse(readFileSync(join(source, '.kubefit.yaml'), 'utf8')).render };
  });
}

/** Calls `use` with a copy in which mistakes can be planted. */
export async function withCopy({ source, render }, use) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'kubefit-')));
  try {
    const isNeeded = (path) =>
      !/\/(\.git|vendor|node_modules)$/.test(path) &&
      (!/\.(go|py|png|md|ipynb)$/.test(path) || statSync(path).isDirectory());
    cpSync(source, folder, { recursive: true, filter: isNeeded });
    for (const { chart: path } of render.filter((entry) => entry.chart === 'helm')) {
      // This chart's dependencies are switched off by default, and would have to be downloaded.
      const file = join(folder, path, 'Chart.yaml');
      writeFileSync(file, readFileSync(file, 'utf8').replace(/^dependencies:[^]*/m, ''));
    }
    return await use(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
