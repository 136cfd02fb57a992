import { resolvePath } from '../../base/paths';
import { didYouMean } from '../../base/words';
import type { Path } from '../../kube/value';
import type { ManifestFile } from '../../manifest/file';
import { type Location, Passage } from '../passage';
import type { Runs } from '../programs';
import type { ChartRelease } from '../release';
import { type Failure, lineOf, Skipped, type Spot } from '../renderer';
import { type Chart, fileNamed } from './chart';
import { valuesCopy } from './job';
import { actionsWithin } from './lineMarks';
import { HelmOutput } from './output';
import type { Prober } from './prober';
import { strayKeys } from './strayKeys';
import { actionAfter } from './templatePlaces';
import { type ChartView, Tracer } from './tracer';

export interface FailedRender extends ChartView {
  readonly release: ChartRelease;
  readonly charts: readonly Chart[];
  readonly prober: Prober;
  /** What Helm prints of the unmarked chart when it is told to print even what is not YAML. */
  invalidOutput(): Runs<ManifestFile>;
}

/** Helm's words after the last place that they name. */
function gistOf(said: string): string {
  return said
    .replace(/^[^]*(?:\.(?:ya?ml|tpl|txt)(?::\d+){1,2}\)?:?|yaml: (?:line \d+:)?)\s*(executing "[^"]*" )?/, '')
    .replace(/ for "---[^]*": template:/, ':')
    .replace(/\s+/g, ' ');
}

function valuesUse(name: string, charts: readonly Chart[]): Path {
  return charts.flatMap(({ uses }) => uses).findLast((use) => name.startsWith(`${use.name}/`))?.valuesAt ?? [];
}

/** The value that the `required` with this message asks for. */
function requiredValue(message: string, templates: readonly ManifestFile[], at: Location): Path | undefined {
  const bodies = templates.flatMap((file) =>
    actionsWithin(file, { start: 0, end: file.text.length }).map((action) => ({ file, action })),
  );
  const [best] = bodies
    .filter(({ action }) => /\brequired\b/.test(action.body))
    .filter(({ file, action }) => action.body.includes(message) || (file.path === at.path && action.start === at.start))
    .sort((a, b) => Number(b.file.path === at.path) - Number(a.file.path === at.path));
  return /\.Values\.([\w.]+)/.exec(best?.action.body.replace(/"(?:[^"\\]|\\.)*"/g, '') ?? '')?.[1]?.split('.');
}

function inTemplates(said: string, render: FailedRender): Failure[] {
  const places = [...said.matchAll(/([^\s("]+\/templates\/[^:"\n]+):(\d+)(?::(\d+))?/g)].flatMap(
    ([, name = '', line, column]) => {
      const file = render.sources.fileAt(fileNamed(name, render.charts) ?? '');
      if (!file) return [];
      const start = file.lines.offsetAt({ line: Number(line) - 1, column: Number(column ?? 0) });
      const [action] = column ? actionsWithin(file, { start, end: start + 1 }) : [];
      return {
        name,
        at: action ? { path: file.path, start: action.start, end: action.end } : lineOf(file, Number(line) - 1),
      };
    },
  );
  const last = places.pop();
  const isOnPurpose = said.includes('execution error at');
  if (!last) return isOnPurpose ? [{ ...render.startOf(''), message: gistOf(said), wants: [], via: [] }] : [];
  const message = gistOf(said);
  const wanted = isOnPurpose ? requiredValue(message, render.templates, last.at) : undefined;
  const prefix = wanted?.[0] === 'global' ? [] : valuesUse(last.name, render.charts);
  // A chart that refuses its own defaults is asking for values, whichever way it says so.
  const wants = wanted ? [[...prefix, ...wanted]] : isOnPurpose && render.release.values.length === 0 ? [] : undefined;
  return [{ ...last.at, message, wants, via: places.map(({ at }) => ({ ...at, message: 'It is included here.' })) }];
}

function inValuesFile(said: string, { release, charts, sources }: FailedRender): Failure[] {
  const given = release.values.find((_, index) => said.includes(`parse ${valuesCopy(index)}`));
  const name = /cannot load (values\.yaml|Chart\.yaml|requirements\.yaml)/.exec(said)?.[1];
  const files = (given ? [given.file] : name ? charts.map(({ folder }) => resolvePath(folder, name)) : []).flatMap(
    (path) => sources.fileAt(path) ?? [],
  );
  const file = files.find(({ documents }) => documents.some(({ problems }) => problems.length > 0)) ?? files[0];
  if (!file) return [];
  const holder = given?.at && file.documents[given.at.document];
  const start = holder && new Passage(file, holder).locateInString(given.at.path, { start: 0, end: 1 }).start;
  const line = file.lines.positionAt(start ?? 0).line + Number(/yaml: line (\d+)/.exec(said)?.[1] ?? 1) - 1;
  return [{ ...lineOf(file, line), message: gistOf(said), via: [] }];
}

function againstSchema(said: string, render: FailedRender): Failure[] {
  if (!said.includes('specifications of the schema')) return [];
  const uses = render.charts.flatMap((chart) => chart.uses);
  let prefix: Path = [];
  const complaints = said.split('\n').flatMap((line) => {
    const chartName = /^(\S+):$/.exec(line)?.[1];
    if (chartName) prefix = uses.find(({ name }) => `/${name}`.endsWith(`/${chartName}`))?.valuesAt ?? [];
    const [, pointer, dotted, message] = /^\s*- (?:at '(.*?)'|(\S+)): (.*)/.exec(line) ?? [];
    if (!message || /^(validation failed|'\w+' failed)/.test(message)) return [];
    const steps =
      pointer
        ?.split('/')
        .slice(1)
        .map((step) => step.replaceAll('~1', '/')) ??
      dotted?.split('.').filter((step) => step !== '(root)') ??
      [];
    const named = (pattern: RegExp): string[] => pattern.exec(message)?.[1]?.replaceAll("'", '').split(', ') ?? [];
    const [extra] = named(/^additional propert\w+ (.*?)( is)? not allowed/i);
    const path = [
      ...prefix,
      ...steps.map((step) => (/^\d+$/.test(step) ? Number(step) : step)),
      ...(extra ? [extra] : []),
    ];
    return { path, message, extra, missing: [...named(/^missing propert\w+ (.*)/), ...named(/^(\S+) is required$/)] };
  });
  return complaints.map(({ path, message, extra, missing }) => {
    const layer = render.layers.find(
      ({ field, at }) =>
        at.every((step, i) => step === path[i]) && field.at(...path.slice(at.length)).value !== undefined,
    );
    const at = layer?.passage.locateField(
      [...layer.field.path, ...path.slice(layer.at.length)],
      extra ? 'key' : 'value',
    );
    const isLeftOpen =
      layer &&
      (layer.field.at(...path.slice(layer.at.length)).value ?? '') === '' &&
      render.release.values.length === 0 &&
      !extra;
    const wants = missing.length > 0 ? missing.map((key) => [...path, key]) : isLeftOpen ? [path] : undefined;
    return { ...(at ?? render.startOf('')), message: `values.schema.json: ${message}`, wants, via: [] };
  });
}

/** Helm names a line of the output, so the marks lead back from there. */
function* inOutput(said: string, render: FailedRender): Runs<Failure[]> {
  const name = /YAML parse error on ([^:\n]+):/.exec(said)?.[1];
  if (name === undefined) return [];
  const message = `the output of this template is not a valid manifest: ${gistOf(said).replace(/^.*JSON: (json: )?/, '')}`;
  const field = /struct field \w*\.([\w.]+) of type/.exec(said)?.[1]?.split('.');
  if (field) {
    const plain = new HelmOutput(yield* render.invalidOutput());
    const spots = plain.from(name).flatMap((document): Spot[] => {
      const at = document.root.at(...field);
      const wrong = (
        field.at(-1) === 'annotations' && !Array.isArray(at.value) && at.children().length > 0 ? at.children() : [at]
      ).filter(
        ({ value, key }) => value !== null && (key === 'annotations' ? value !== undefined : typeof value === 'object'),
      );
      return wrong.map(({ path }) => ({ document, path }));
    });
    const [origin] = yield* new Tracer(render, plain, render.prober).trace(spots.slice(0, 1));
    if (origin) return [{ ...origin, message }];
  }
  const broken = (yield* render.prober.markedLines()).from(name).find(({ brokenAt }) => brokenAt !== undefined);
  const found = broken && render.prober.marks.before(broken.text, broken.problems[0]?.start ?? 0);
  const file = found && render.sources.fileAt(found.line.path);
  const at = file && !found.isExact ? (actionAfter(file, found.line) ?? found.line) : found?.line;
  return [{ ...(at ?? render.startOf(name)), message, via: [] }];
}

/** A template may fail because a key that it reads is misspelled in the values. */
function* strayKeyBehind(
  failure: Failure,
  { sources, layers, templates, prober }: FailedRender,
): Runs<Failure[] | undefined> {
  const file = sources.fileAt(failure.path);
  if (!file || !templates.includes(file)) return undefined;
  // Under `tpl`, only Helm's words name the action that failed.
  const actions = [
    ...actionsWithin(file, failure).map(({ body }) => body),
    ...(failure.message.match(/<[^<>]*>/g) ?? []),
  ];
  for (const { location, meant, correction } of strayKeys(layers, templates, actions)) {
    if (!(yield* prober.corrected(correction))) continue;
    const via = [{ ...failure, message: `The template looks for \`${meant}\`.` }];
    return [{ ...location, message: `${failure.message.replace(/\.$/, '')}.${didYouMean(meant)}`, via }];
  }
  return undefined;
}

export function* explainFailure(stderr: string, render: FailedRender): Runs<Failure[] | Skipped> {
  const said = (/^Error: ([^]*)/m.exec(stderr)?.[1] ?? stderr).replace(/Use --debug flag.*/, '').trim();
  if (/missing in charts\/ directory/.test(said))
    return new Skipped('it lacks a dependency, which `helm dependency build` would download');
  if (/^unknown flag/.test(said)) return new Skipped('it needs Helm 3.16 or later');
  const found =
    [againstSchema, inValuesFile, inTemplates].map((read) => read(said, render)).find(({ length }) => length > 0) ??
    (yield* inOutput(said, render));
  if (found.length > 0) return (found.length === 1 && found[0] && (yield* strayKeyBehind(found[0], render))) || found;
  const [metadata] = Passage.allIn(render.sources.fileAt(render.startOf('').path));
  const key = /requires (kubeVersion)|chart\.metadata\.(\w+)/.exec(said)?.slice(1).find(Boolean);
  return [
    {
      ...(metadata && key ? metadata.locateField([key]) : render.startOf('')),
      message: said.replace(/\s+/g, ' '),
      via: [],
    },
  ];
}
