import { pathToFileURL } from 'node:url';
import { LanguageClient } from '../support/languageClient';
import { inScratch } from '../support/scratch';
import { applications } from './manifests';
import { inTurns, median, residentMegabytes, smallerBy, timed } from './measure';
import { KINDS_IN_USE, languageServerSchemas, yamlLanguageServer } from './peers';

const PEER_DEBOUNCE = 200;
const FILE = 'apps.yaml';

/** Both servers must report it, which shows that they have really validated. */
export const withMistake = (text) => text.replace('  replicas: 2', '  replica: 2');
export const hasMistakes = (count) => (diagnostics) =>
  diagnostics.filter(({ message }) => /\breplica\b/.test(message)).length === count;

export async function startKubefit(folder) {
  const client = new LanguageClient(folder);
  await client.start();
  return client;
}

function peer(schemas) {
  const server = yamlLanguageServer();
  return async (folder) => {
    const yaml = {
      validate: true,
      schemas: { kubernetes: ['*.yaml'] },
      schemaStore: { enable: false },
      kubernetesCRDStore: { enable: true, url: pathToFileURL(folder).href },
    };
    const client = new LanguageClient(folder, { args: [server, '--stdio'], settings: { yaml } });
    client.connection.onRequest('vscode/content', (uri) => schemas[`${uri}`.split('#')[0].split('/').at(-1)] ?? '{}');
    await client.start({ beforeInitialized: () => client.notify('yaml/registerContentRequest') });
    return client;
  };
}

async function firstDiagnostics(start, folder) {
  let client;
  const time = await timed(async () => {
    client = await start(folder);
    await client.open(FILE, withMistake(applications(200)));
    await client.diagnostics(FILE, hasMistakes(1));
  });
  await client.stop();
  return time;
}

/** Makes and mends a second mistake in the middle of an open file that has one. Gives each edit's time. */
export async function editTimes(client, name, text, edits) {
  const lines = text.split('\n');
  const line = lines.indexOf('  replicas: 2', lines.length / 2);
  const times = [];
  for (let edit = 0; edit < edits; edit++) {
    const mends = edit % 2 === 1;
    const range = { start: { line, character: 9 }, end: { line, character: mends ? 9 : 10 } };
    times.push(
      await timed(() =>
        client
          .change(name, { range, text: mends ? 's' : '' })
          .then(() => client.diagnostics(name, hasMistakes(mends ? 1 : 2))),
      ),
    );
  }
  return times;
}

async function editing(start, folder) {
  const client = await start(folder);
  const text = withMistake(applications(10_000));
  await client.open(FILE, text);
  await client.diagnostics(FILE, hasMistakes(1));
  const time = median(await editTimes(client, FILE, text, 20));
  const memory = residentMegabytes(client.process.pid);
  await client.stop();
  return { time, memory };
}

export function editingRows(definitions) {
  const servers = [
    startKubefit,
    peer(languageServerSchemas(definitions)),
    peer(languageServerSchemas(definitions, KINDS_IN_USE)),
  ];
  return inScratch({}, async (folder) => {
    const [start, full, small] = (
      await inTurns(
        5,
        servers.map((server) => () => firstDiagnostics(server, folder)),
      )
    ).map(median);
    const runs = await inTurns(
      3,
      servers.slice(0, 2).map((server) => () => editing(server, folder)),
    );
    const [ours, theirs] = runs.map((results) => ({
      time: median(results.map(({ time }) => time)),
      memory: median(results.map(({ memory }) => memory)),
    }));
    return [
      smallerBy(15, 'Start to first diagnostics, against yaml-language-server', start, full),
      smallerBy(3, 'The same, against its two-kind schema', start, small),
      smallerBy(
        20,
        'Edit to diagnostics in 10,000 lines, its debounce taken off',
        ours.time,
        theirs.time - PEER_DEBOUNCE,
      ),
      smallerBy(6, 'Resident memory after that', ours.memory, theirs.memory, 'MB'),
    ];
  });
}
