import { nearest } from '../base/nearest';
import { packageVersion } from '../host/nodeHost';
import { DEFAULT_RELEASE, releaseNames, RELEASES } from '../kube/releases';
import { COMMON_FLAGS, type Flag, type Options, parseOptions, UsageError } from './options';
import { print, printNote } from './terminal';

const USAGE = `Kubefit checks Kubernetes manifests, and tells whether their device claims fit.

Usage:
  kubefit check [PATH...|-] [--format text|json|sarif|github] [--fail-on error|warning]
                [--baseline FILE | --write-baseline FILE | --no-baseline] [--render]
  kubefit fit   [PATH...|-] [--format text|json] [--fail-on misfit|unknown] [--render]
  kubefit plan  [PATH...|-] [--drain NODE]... [--add-nodes LIKE_NODE=N]... [--scale KIND/NAME=N]...
                [--each-node] [--format text|json] [--render]
  kubefit fix   [PATH...|-] [--unsafe] [--diff]
  kubefit why   [NAMESPACE/]POD [--context NAME | --inventory PATH] [--format text|json]
  kubefit import [--crds] [--context NAME] [--out FILE]
  kubefit schema [PATH...|-] [--driver NAME] [--out FILE]
  kubefit lsp --stdio

For check, fit, plan, fix and why:
  --config FILE                   use this file in place of the nearest .kubefit.yaml
  --inventory PATH|sample:NAME    the devices to fit against; may be repeated
  --kubernetes-version 1.N        the release to judge for, ${releaseNames(RELEASES)}; ${DEFAULT_RELEASE.name} if nothing names one
  --feature-gates A=true,B=false  the cluster's feature gates
  --stock                         every gate and API version not listed is at its default

--render runs helm and kustomize, and judges what each chart and overlay deploys.
plan places all the workloads together. --each-node drains every node in turn, however many there are.
import --crds saves the cluster's CRDs, in place of its devices and pods.
schema drafts a driver schema from ResourceSlices.
--write-baseline records today's findings, and --baseline hides them, so that only new ones count.

A PATH is a file or a folder, by default the current one; - is standard input.
Exit status: 1 for findings (check) or a misfit on your own devices (fit, plan, why), 2 if the command could not run.`;

interface Command {
  readonly flags: readonly Flag[];
  /** Loaded on demand, so that each command starts only what it needs. */
  load(): Promise<(options: Options) => Promise<number>>;
}

const COMMANDS = new Map<string, Command>([
  [
    'check',
    {
      flags: [...COMMON_FLAGS, 'format', 'fail-on', 'baseline', 'write-baseline', 'no-baseline', 'render'],
      load: async () => (await import('./checkCommand')).checkCommand,
    },
  ],
  [
    'fit',
    {
      flags: [...COMMON_FLAGS, 'format', 'fail-on', 'render'],
      load: async () => (await import('./fitCommand')).fitCommand,
    },
  ],
  [
    'plan',
    {
      flags: [...COMMON_FLAGS, 'format', 'drain', 'add-nodes', 'scale', 'each-node', 'render'],
      load: async () => (await import('./planCommand')).planCommand,
    },
  ],
  [
    'why',
    { flags: [...COMMON_FLAGS, 'format', 'context'], load: async () => (await import('./whyCommand')).whyCommand },
  ],
  ['schema', { flags: ['driver', 'out'], load: async () => (await import('./schemaCommand')).schemaCommand }],
  ['fix', { flags: [...COMMON_FLAGS, 'unsafe', 'diff'], load: async () => (await import('./fixCommand')).fixCommand }],
  [
    'import',
    {
      flags: [...COMMON_FLAGS, 'context', 'out', 'crds'],
      load: async () => (await import('./importCommand')).importCommand,
    },
  ],
]);

async function run(args: readonly string[]): Promise<number> {
  const [name, ...rest] = args;
  if (name === undefined) throw new UsageError(`A command is needed.\n\n${USAGE}`);
  if (name === 'help' || args.includes('--help') || args.includes('-h')) print(...USAGE.split('\n'));
  else if (name === '--version' || name === 'version') print(packageVersion());
  else {
    const command = COMMANDS.get(name);
    if (command) return (await command.load())(parseOptions(name, rest, command.flags));
    const guess = nearest(name, [...COMMANDS.keys(), 'lsp']);
    throw new UsageError(
      `There is no command "${name}". ${guess ? `Did you mean ${guess}?` : 'See `kubefit --help`.'}`,
    );
  }
  return 0;
}

run(process.argv.slice(2)).then(
  (status) => (process.exitCode = status),
  (error: unknown) => {
    const bug = `Kubefit failed. This is a bug in it.\n${error instanceof Error ? error.stack : String(error)}`;
    printNote(...`kubefit: ${error instanceof UsageError ? error.message : bug}`.split('\n'));
    process.exitCode = 2;
  },
);
