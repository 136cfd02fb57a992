import { releaseNamed } from '../kube/releases';
import type { Release } from '../kube/releases/release';
import { applyTextEdits } from '../manifest/edit/edit';
import type { Fix } from '../manifest/edit/fix';
import { planFix } from './changes';
import { configDocument } from './configFile';
import type { FixedFile } from './fixAll';
import type { Service } from './service';

/** The edits that make each `.kubefit.yaml` of these files name this release, where it names one at all. */
export function releaseEdits(service: Service, paths: readonly string[], { name }: Release): FixedFile[] {
  const fix: Fix = {
    title: '',
    safety: 'on-request',
    edits: [{ op: 'set', path: ['kubernetesVersion'], value: name }],
  };
  const files = new Set(paths.flatMap((path) => service.configFor(path).file ?? []));
  return [...files].flatMap((path) => {
    const file = service.fileAt(path);
    const document = file && configDocument(file);
    const written = document?.root.get('kubernetesVersion');
    if (!file || !document || !written?.isSet || releaseNamed(String(written.value))?.name === name) return [];
    const plan = planFix(fix, document, service.scopeOf(path));
    const edits = 'refused' in plan ? undefined : plan.files[0]?.edits;
    return edits ? { path, before: file.text, after: applyTextEdits(file.text, edits), edits } : [];
  });
}
