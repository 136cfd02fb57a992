// `npm run bench [-- PART...]`. Each pair is measured side by side in this one run; compare ratios, not times.
import { cpus } from 'node:os';
import { withReferee } from '../referee/client';
import { markdownTable } from '../support/table';
import { checkingRows } from './checking';
import { definitionRows } from './definitions';
import { editingRows } from './editing';
import { growthRows } from './growth';
import { fitRows } from './hovering';
import { importRows } from './importing';
import { closedDefinitions } from './peers';
import { planRows } from './plans';
import { renderingRows } from './rendering';
import { enduranceRows, scaleRows } from './scale';
import { schedulingRows } from './scheduling';

// The API server is stopped again before anything is timed.
const withDefinitions = (measure) => () => withReferee(closedDefinitions).then(measure);

const PARTS = {
  editing: withDefinitions(editingRows),
  checking: withDefinitions(checkingRows),
  fit: () => withReferee(fitRows),
  scheduling: () => withReferee(schedulingRows),
  crds: definitionRows,
  plans: () => withReferee(planRows),
  rendering: renderingRows,
  growth: growthRows,
  scale: scaleRows,
  import: importRows,
  endurance: enduranceRows,
};

async function main(names) {
  const stranger = names.find((name) => !(name in PARTS));
  if (stranger) throw new Error(`There is no part "${stranger}". The parts are: ${Object.keys(PARTS).join(', ')}.`);
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
  for (const name of names.length > 0 ? names : Object.keys(PARTS))
    console.log(`\n## ${name}\n\n${markdownTable(await PARTS[name]())}`);
}

void main(process.argv.slice(2));
