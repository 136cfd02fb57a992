import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** What the real programs and the real API server say of one release. It shares no code with Kubefit's rendering. */
export class Oracle {
  verdicts = new Map();

  constructor(referee, folder, entry, served) {
    Object.assign(this, { referee, folder, entry, served });
  }

  /** Each document of the output, or `undefined` if the program fails. */
  render() {
    const { folder, entry, served } = this;
    const values = (entry.values ?? []).map((source, index) => {
      if (typeof source === 'string') return `--values=${source}`;
      writeFileSync(join(folder, `inline-${index}.txt`), JSON.stringify(source));
      return `--values=inline-${index}.txt`;
    });
    const versions = served.flatMap(({ apiVersion, kind }) => [apiVersion, `${apiVersion}/${kind}`]);
    const [program, ...args] = entry.chart
      ? [
          'helm',
          'template',
          entry.release ?? 'release-name',
          `./${entry.chart}`,
          `--namespace=${entry.namespace ?? 'default'}`,
          '--kube-version=1.36.0',
          `--api-versions=${[...new Set(versions)]}`,
          ...values,
        ]
      : ['kustomize', 'build', '--load-restrictor=LoadRestrictionsNone', `./${entry.kustomize}`];
    const env = { ...process.env, KUBECONFIG: join(folder, 'no-kubeconfig') };
    const { status, stdout, error } = spawnSync(program, args, {
      cwd: folder,
      env,
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    if (error) throw error;
    return status === 0 ? stdout.split(/^---\n/m).filter((text) => /^[^#\s]/m.test(text)) : undefined;
  }

  /** The documents that the API server refuses. Those of custom kinds are not asked about. */
  async refusedAmong(documents) {
    const isBuiltIn = (text) => {
      const [apiVersion, kind] = ['apiVersion', 'kind'].map(
        (key) => new RegExp(`^${key}: *["']?([^\\s"']*)`, 'm').exec(text)?.[1],
      );
      return (
        kind !== 'CustomResourceDefinition' &&
        this.served.some((one) => one.apiVersion === apiVersion && one.kind === kind)
      );
    };
    const asked = documents.filter(isBuiltIn);
    for (const text of asked) if (!this.verdicts.has(text)) this.verdicts.set(text, this.referee.create(text));
    const answers = await Promise.all(asked.map((text) => this.verdicts.get(text)));
    return asked.filter((_, index) => !answers[index].accepted);
  }
}
