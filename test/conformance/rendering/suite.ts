import { readFileSync, writeFileSync } from 'node:fs';
import { basename, relative } from 'node:path';
import { groupBy } from '../../../server/src/base/collections';
import { Random } from '../random';
import { percent, type Suite } from '../suite';
import { Judge, withLine } from './judge';
import { Oracle } from './oracle';
import { projectsIn, withCopy } from './projects';
import { plainValuesIn, slipIn } from './slips';

const TRIES_FOR_EACH = 12;

function placeOf(path, text, isChart) {
  if (isChart) return basename(path).startsWith('_') ? 'helper' : path.includes('/templates/') ? 'template' : 'values';
  if (basename(path).startsWith('kustomization')) return 'kustomization';
  return /patch/i.test(path) || /^- op:/m.test(text) || /overlays\/prod/.test(path) ? 'patch' : 'base';
}

/** The files of a release by their part in it, so that each part gets its share of mistakes. */
function sourcesOf(judge, entry) {
  const { manifests, settings } = judge.release.judged.rendering;
  const kustomizations = entry.chart
    ? []
    : judge.service.loadedPaths().filter((path) => /kustomization\.yaml$/.test(path) && judge.release.reads(path));
  const files = [...new Set([...manifests, ...settings, ...kustomizations])]
    .filter((path) => /\.(ya?ml|tpl)$/.test(path) && path !== judge.config && judge.service.fileAt(path))
    .sort()
    .map((path) => ({ path, text: readFileSync(path, 'utf8') }))
    .filter(({ text }) => !/kind: CustomResourceDefinition/.test(text));
  return [...groupBy(files, ({ path, text }) => placeOf(path, text, entry.chart))];
}

/** Plants until the API server has refused `count` mistakes. Also gives those that the program refuses, or nobody. */
async function plantIn(judge, oracle, random, count) {
  const clean = oracle.render();
  if (!clean) throw new Error(`${JSON.stringify(oracle.entry)} does not render.`);
  const refusedAnyway = await oracle.refusedAmong(clean);
  const places = sourcesOf(judge, oracle.entry);
  const [cases, tried] = [[], new Set()];
  const refusedIn = (place) =>
    cases.filter((one) => one.verdict === 'refused' && (!place || one.place === place)).length;
  for (let tries = 0; tries < count * TRIES_FOR_EACH && refusedIn() < count;) {
    const [place, files] = random.weighted(places.map((each) => [1 / (1 + refusedIn(each[0])), each]));
    const { path, text } = random.weighted(files.map((file) => [Math.sqrt(file.text.length), file]));
    const lines = text.split('\n');
    const line = random.int(1, lines.length);
    const [slip, planted] = slipIn(lines[line - 1], plainValuesIn(lines), random) ?? [];
    tries += 0.02;
    if (!slip || planted === lines[line - 1] || tried.size === tried.add(`${path}:${line}:${planted}`).size) continue;
    tries++;
    writeFileSync(path, withLine(text, line, planted));
    const documents = oracle.render();
    writeFileSync(path, text);
    if (documents?.join() === clean.join()) continue;
    const isRefused = documents && (await oracle.refusedAmong(documents)).length > refusedAnyway.length;
    const verdict = !documents ? 'not rendered' : isRefused ? 'refused' : 'accepted';
    cases.push({ file: relative(judge.folder, path), line, text: planted, place, slip, verdict });
  }
  return { cases, refusedAnyway };
}

async function forEachRelease(referee, projects, use) {
  const served = await referee.discover('stock');
  for (const project of projects) {
    await withCopy(project, async (folder) => {
      for (const [index, entry] of project.render.entries()) {
        const judge = new Judge(folder, entry);
        const unplanted = await judge.errors();
        // The oracle has no guard of its own against a remote base.
        if (!judge.release.judged.output)
          throw new Error(`${project.name}: ${JSON.stringify(judge.release.judged.result)}`);
        await use({
          project: project.name,
          index,
          judge,
          unplanted,
          oracle: new Oracle(referee, folder, entry, served),
        });
      }
    });
  }
}

export default {
  async record(referee) {
    const entries = [];
    await forEachRelease(referee, projectsIn(), async ({ project, index, judge, oracle }) => {
      const { cases } = await plantIn(judge, oracle, new Random(1, project, index), 20);
      for (const one of cases) if (one.verdict === 'refused') entries.push({ project, index, ...one });
    });
    return entries;
  },

  /** With KUBEFIT_REPOSITORIES set to a folder of checkouts, plants in those in place of the fixtures. */
  async report(referee, { seed = 1, count = 320 }) {
    const projects = projectsIn(process.env.KUBEFIT_REPOSITORIES);
    const share = Math.ceil(count / projects.flatMap(({ render }) => render).length);
    const [results, falseErrors] = [[], []];
    await forEachRelease(referee, projects, async ({ project, index, judge, unplanted, oracle }) => {
      const { cases, refusedAnyway } = await plantIn(judge, oracle, new Random(seed, project, index), share);
      const isShared = ({ kind }) => refusedAnyway.some((text) => text.includes(`kind: ${kind}\n`));
      falseErrors.push(
        ...unplanted
          .filter((error) => !isShared(error))
          .map((error) => `Unplanted, ${project}: ${JSON.stringify(error)}`),
      );
      for (const one of cases.filter(({ verdict }) => verdict !== 'accepted')) {
        const isOld = (error) =>
          unplanted.some(({ file, line, rule }) => file === error.file && line === error.line && rule === error.rule);
        const errors = (await judge.errorsWith(one)).filter((error) => !isOld(error));
        results.push({
          project,
          ...one,
          errors,
          isOnLine: errors.some(({ file, line }) => file === one.file && line === one.line),
        });
      }
    });

    const refused = results.filter(({ verdict }) => verdict === 'refused');
    const [onLine, somewhere] = [
      (some) => some.filter(({ isOnLine }) => isOnLine).length,
      (some) => some.filter(({ errors }) => errors.length > 0).length,
    ];
    const row = (name, some) => ({
      'Planted in': name,
      Mistakes: some.length,
      'On the line': percent(onLine(some), some.length),
      Somewhere: percent(somewhere(some), some.length),
    });
    const rows = [
      ...[...groupBy(refused, ({ place }) => place)].map(([place, some]) => row(place, some)),
      row('all that the API server refuses', refused),
      row(
        'of those, values that are not unique',
        refused.filter(({ slip }) => slip === 'not unique'),
      ),
      row(
        'refused by Helm or Kustomize',
        results.filter(({ verdict }) => verdict !== 'refused'),
      ),
    ];
    const misses = results
      .filter(({ isOnLine }) => !isOnLine)
      .map(
        ({ verdict, project, file, line, text, errors }) =>
          `${verdict}: ${project}/${file}:${line} ${text.trim()}\n    ${errors
            .slice(0, 2)
            .map((error) => `${error.file}:${error.line} ${error.message.slice(0, 200)}`)
            .join('\n    ')}`,
      );
    const passed =
      falseErrors.length === 0 && somewhere(refused) === refused.length && onLine(refused) >= 0.95 * refused.length;
    return {
      rows,
      notes: [
        `Errors without a planted mistake that the API server does not share: ${falseErrors.length}`,
        ...falseErrors,
        ...misses,
      ],
      passed,
    };
  },
} satisfies Suite;
