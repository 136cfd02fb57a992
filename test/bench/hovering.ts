import assert from 'node:assert/strict';
import { inScratch } from '../support/scratch';
import { CLAIM, dump } from './dumps';
import { startKubefit } from './editing';
import { measureAllocators } from './fit';
import { atMost, inTurns, median, smallerBy, timed } from './measure';

export async function hoverText(client, name) {
  return (await client.ask('hover', name, { position: { line: 1, character: 8 } })).contents.value;
}

/** The median time from an edit of the claim's threshold to its hover. */
function hoverAfterEdit(files) {
  return inScratch(files, async (folder) => {
    const client = await startKubefit(folder);
    await client.open('claim.yaml', CLAIM);
    const times = [];
    for (let edit = 0; edit < 60; edit++) {
      const fits = edit % 2 === 0;
      const text = CLAIM.replace('70000Mi', `${(fits ? 70_000 : 90_000) + edit}Mi`);
      const hover = () => client.change('claim.yaml', { text }).then(() => hoverText(client, 'claim.yaml'));
      times.push(
        await timed(async () => assert.match(await hover(), fits ? /Fits[^]*cluster/ : /Does not fit[^]*cluster/)),
      );
    }
    await client.stop();
    return median(times.slice(10));
  });
}

export async function fitRows(referee) {
  const { fit, misfit } = await measureAllocators(referee);
  // Idle nodes are of two sorts, each searched once. Busy ones differ in how many GPUs are free.
  const busy = await measureAllocators(referee, { busy: 0.6 });
  const sides = [1000, 2]
    .map((nodes) => ({ 'cluster.yaml': dump(nodes, 'yaml') }))
    .map((files) => () => hoverAfterEdit(files));
  const [large, small] = (await inTurns(3, sides)).map(median);
  return [
    smallerBy(10, 'A fit on 1,000 idle nodes of 8 GPUs, against the upstream allocator', fit.ours, fit.upstream),
    smallerBy(10, 'A misfit on the same', misfit.ours, misfit.upstream),
    smallerBy(10, 'A fit on 1,000 busy nodes', busy.fit.ours, busy.fit.upstream),
    smallerBy(10, 'A misfit on the same', busy.misfit.ours, busy.misfit.upstream),
    atMost(5, 'Hover after an edit of that claim, against 2 nodes', large, small),
  ];
}
