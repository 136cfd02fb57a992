import { listSamples } from '../../../server/src/devices/samples';
import { readBundled } from '../../samples/bundled';
import { FIX_CASES } from '../../selectors/fixCases';
import { expand } from '../../selectors/manifests';
import type { Suite } from '../suite';

const firstDevice = (sample, driver) => ({
  driver,
  ...listSamples(readBundled)
    .find(({ name }) => name === sample)
    .slices()
    .find(({ spec }) => spec.driver === driver && spec.devices)
    .spec.devices.at(-1),
});

const CARD = {
  driver: 'cards.example.org',
  name: 'card',
  attributes: { in: { int: 1 }, ok: { bool: true } },
  capacity: { cores: { value: '64' } },
};

/** A device that each case's class selects. */
function deviceFor(className, expression) {
  if (className === 'mig.nvidia.com') return firstDevice('nvidia-a100-mig', 'gpu.nvidia.com');
  if (className === 'gpu.example.com') return firstDevice('example', className);
  if (className !== 'other') return firstDevice('nvidia-h100', 'gpu.nvidia.com');
  return expression.includes('dra.net') ? firstDevice('nvidia-h100-rdma', 'dra.net') : CARD;
}

async function verdict(referee, className, expression) {
  const answer = await referee.selector(expression, { devices: [deviceFor(className, expression)] });
  return answer.compiles && !answer.tooExpensive && !answer.tooLong ? answer.results[0] : 'refused';
}

function record(referee) {
  return Promise.all(
    FIX_CASES.map(async ([className, before, , after]) => ({
      before: expand(before),
      was: await verdict(referee, className, expand(before)),
      after: expand(after),
      is: await verdict(referee, className, expand(after)),
    })),
  );
}

export default {
  record,
  async report(referee) {
    const entries = await record(referee);
    const failing = entries.filter(({ is }) => typeof is !== 'boolean');
    const count = (was) => entries.filter((entry) => entry.was === was).length;
    const row = {
      fixes: entries.length,
      'was refused': count('refused'),
      'failed on a device': count('error'),
      'now runs': entries.length - failing.length,
    };
    return { rows: [row], notes: failing.map((entry) => JSON.stringify(entry)), passed: failing.length === 0 };
  },
} satisfies Suite;
