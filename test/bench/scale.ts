import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { inScratch } from '../support/scratch';
import { CLAIM, dump } from './dumps';
import { editTimes, hasMistakes, startKubefit, withMistake } from './editing';
import { hoverText } from './hovering';
import { applicationFiles, applications } from './manifests';
import { median, residentMegabytes, timed } from './measure';

const TEXT = withMistake(applications(200));
const BETWEEN_KEYS = 30;

/** Opens a claim and a file to type in, and types all the while the workspace loads. */
function loadAndType(workspace, files, expected) {
  return inScratch(files, async (folder) => {
    const client = await startKubefit(folder);
    await client.open('apps.yaml', TEXT);
    await client.diagnostics('apps.yaml', hasMistakes(1));
    await client.open('claim.yaml', CLAIM);
    const type = async () =>
      [...(await editTimes(client, 'apps.yaml', TEXT, 2)), await sleep(BETWEEN_KEYS)].slice(0, 2);

    let loading = true;
    const load = timed(async () => assert.match(await hoverText(client, 'claim.yaml'), expected)).finally(
      () => (loading = false),
    );
    const during = [];
    do during.push(...(await type()));
    while (loading);
    const after = [];
    for (let i = 0; i < 30; i++) after.push(...(await type()));
    const row = {
      workspace,
      'first hover (s)': ((await load) / 1000).toFixed(2),
      'memory (MB)': Math.round(residentMegabytes(client.process.pid)),
      'edit while loading (ms)': median(during).toFixed(1),
      'longest (ms)': Math.round(Math.max(...during)),
      'edit afterwards (ms)': median(after).toFixed(1),
    };
    await client.stop();
    return row;
  });
}

export async function scaleRows() {
  const rows = [await loadAndType('empty', {}, /sample/)];
  for (const [nodes, format] of [
    [500, 'yaml'],
    [1500, 'yaml'],
    [5000, 'yaml'],
    [5000, 'json'],
  ]) {
    const text = dump(nodes, format);
    const name = `${nodes.toLocaleString('en')} nodes, ${Math.round(text.length / 1e6)} MB of ${format.toUpperCase()}`;
    rows.push(await loadAndType(name, { [`cluster.${format}`]: text }, /Fits[^]*cluster/));
  }
  rows.push(await loadAndType('10,000 manifests', applicationFiles(10_000), /sample/));
  return rows;
}

/** Every edit gives a selector and a name that were never seen, so that any cache without a bound would grow. */
export function enduranceRows() {
  return inScratch({ 'cluster.yaml': dump(50, 'yaml') }, async (folder) => {
    const client = await startKubefit(folder);
    await client.open('claim.yaml', CLAIM);
    const row = { 'after edits': 'memory (MB)' };
    for (let edit = 1; edit <= 10_000; edit++) {
      await client.change('claim.yaml', {
        text: CLAIM.replace('70000Mi', `${70_000 + edit}Mi`).replace('train', `train-${edit}`),
      });
      await client.diagnostics('claim.yaml');
      await hoverText(client, 'claim.yaml');
      if (edit % 2000 === 0) row[edit.toLocaleString('en')] = Math.round(residentMegabytes(client.process.pid));
    }
    await client.stop();
    return [row];
  });
}
