import { Field } from '../../../server/src/kube/field';
import { violationsOf } from '../../../server/src/kube/podSecurity/evaluate';
import { LEVELS, parseVersion } from '../../../server/src/kube/podSecurity/policy';
import { DEFAULT_RELEASE } from '../../../server/src/kube/releases';
import { percent, type Suite } from '../suite';
import { generatePod, VERSIONS } from './pods';

const RECORDED = { seed: 1, count: 600 };

/** The failed checks at each policy version, written only where they differ from the version before. */
function changes(failedByVersion) {
  const texts = failedByVersion.map((failed) => failed.join(' '));
  return Object.fromEntries(texts.flatMap((text, i) => (text === texts[i - 1] ? [] : [[VERSIONS[i], text]])));
}

function ourFailures(pod, level, version, release) {
  const root = new Field(pod);
  const source = { spec: root.get('spec'), metadata: root.get('metadata') };
  const violations = violationsOf(source, { level, version: parseVersion(version, release) });
  return [...new Set(violations.map(({ control }) => control))].sort();
}

export const ourAnswer = (pod, level, release = DEFAULT_RELEASE) =>
  changes(VERSIONS.map((version) => ourFailures(pod, level, version, release)));

export async function ask(referee, { seed, count }) {
  const entries = [];
  for (let index = 0; index < count; index++) {
    const pod = generatePod(seed, index);
    const entry = { seed, index };
    for (const level of LEVELS) {
      const answers = await Promise.all(VERSIONS.map((version) => referee.podSecurity(pod, level, version)));
      entry[level] = changes(answers.map(({ failed }) => failed));
    }
    entries.push(entry);
  }
  return entries;
}

export default {
  record: (referee) => ask(referee, RECORDED),
  async report(referee, { seed = 2, count = 2000 }) {
    const entries = await ask(referee, { seed, count });
    const notes = [];
    const rows = LEVELS.map((level) => {
      const equal = entries.filter((entry) => {
        const pod = generatePod(seed, entry.index);
        const [ours, theirs] = [ourAnswer(pod, level), entry[level]].map((answer) => JSON.stringify(answer));
        if (ours !== theirs) notes.push(`${level}: ${JSON.stringify(pod)}\n  Kubefit ${ours}\n  Kubernetes ${theirs}`);
        return ours === theirs;
      });
      return {
        level,
        pods: count,
        versions: VERSIONS.length,
        'refused at latest': entries.filter((entry) => Object.values(entry[level]).at(-1) !== '').length,
        'same failed checks': percent(equal.length, count),
      };
    });
    return { rows, notes: notes.slice(0, 5), passed: notes.length === 0 };
  },
} satisfies Suite;
