import { posix } from 'node:path';
import { folderOf } from '../../base/paths';
import { listed } from '../../base/words';
import { childOf, entriesOf, formatPath, type Path, setEntry, type ValueMap } from '../../kube/value';
import type { Edit } from '../../manifest/edit/edit';
import type { RenderRelease } from '../../render/release';
import type { Failure } from '../../render/renderer';
import type { Rendering } from '../../render/rendering';
import { renderFailed, renderNeedsValue } from './rules';
import type { Scope } from '../../workspace/scope';
import { planFix } from '../changes';
import type { Placed } from './placed';

const STAND_IN = 'example';

function standIns(paths: readonly Path[]): ValueMap {
  const values: ValueMap = {};
  for (const path of paths) {
    let map = values;
    for (const step of path.slice(0, -1).map(String)) {
      const inner = entriesOf(childOf(map, step));
      setEntry(map, step, inner);
      map = inner;
    }
    setEntry(map, String(path.at(-1)), STAND_IN);
  }
  return values;
}

/** The edits of `.kubefit.yaml` that give a chart some values. A new list names every release, so that none is lost. */
function givingValues(release: RenderRelease, all: readonly RenderRelease[], values: ValueMap, scope: Scope): Edit[] {
  const { file, render, roots } = scope.config;
  const home = (file === undefined ? roots[0] : folderOf(file)) ?? '/';
  const relative = (path: string): string => posix.relative(home, path) || '.';
  if (release.tool !== 'helm' || release.declaredIn !== (render && file)) return [];
  if (render) {
    if (release.entry === undefined || !file) return [];
    const written = scope
      .fileAt(file)
      ?.documents.find(({ root }) => root.isSet)
      ?.root.at('render', release.entry, 'values');
    const path = ['render', release.entry, 'values'];
    const isList = !written || written.isUnset || Array.isArray(written.value);
    return [
      isList ? { op: 'append', path, value: values } : { op: 'set', path, value: [written.value ?? null, values] },
    ];
  }
  const entries = all.map((each): ValueMap => {
    if (each.declaredIn !== undefined) return { manifest: relative(each.declaredIn) };
    if (each.tool === 'kustomize') return { kustomize: relative(each.folder) };
    return { chart: relative(each.folder), ...(each.name === release.name ? { values: [values] } : {}) };
  });
  return [
    {
      op: 'set',
      path: ['render'],
      value: [...new Map(entries.map((entry) => [JSON.stringify(entry), entry])).values()],
    },
  ];
}

/** `all` are the releases of the same configuration. */
export function placeFailure(
  failure: Failure,
  rendering: Rendering,
  all: () => readonly RenderRelease[],
  scope: Scope,
): Placed[] {
  const { release, sources } = rendering;
  const { start, end, wants, via } = failure;
  const rule = wants ? renderNeedsValue : renderFailed;
  const file = sources.fileAt(failure.path);
  const document = file?.documentAt(start) ?? file?.documents[0];
  const severity = scope.config.rules[rule.name] ?? rule.severity;
  if (!file || !document || severity === 'off') return [];

  const names = listed((wants ?? []).map(formatPath));
  const lead = !wants
    ? `${release.tool === 'helm' ? 'Helm cannot render this chart' : 'Kustomize cannot build this'}`
    : `The chart is not rendered, because it asks for ${names || 'other values'}`;
  const message = `${lead}: ${failure.message.replace(/(?<![?!.\s])[.\s]*$/, '.')}`;
  const base = file.startOf(document) ?? 0;
  const report = {
    rule,
    document,
    path: [],
    message,
    severity: rule.severity,
    options: { inSource: { start: start - base, end: end - base } },
  };
  const fixes: Placed['finding']['fixes'] = () => {
    const configEdits = wants ? givingValues(release, all(), standIns(wants), scope) : [];
    const title = `${names ? `Give ${names} a value` : 'Add a place for values'} under \`render\` in .kubefit.yaml`;
    const plan =
      configEdits.length > 0 && planFix({ title, safety: 'on-request', edits: [], configEdits }, document, scope);
    return plan && !('refused' in plan) ? [plan] : [];
  };
  return [
    {
      file,
      start,
      end,
      release: release.name,
      links: via,
      finding: { rule: rule.name, severity, deprecated: false, report, fixes },
    },
  ];
}
