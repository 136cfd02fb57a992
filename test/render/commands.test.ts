import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { slice } from '../support/manifests';
import { COMMAND, inScratch, kubefit } from '../support/scratch';
import { standInPrograms } from './standIn';
import { lacksPrograms, servingChart } from './support';

const BOTH = { ...servingChart(), 'overlay/kustomization.yaml': 'resources: []\n' };

const withPath = (cwd, args, PATH, env = {}) =>
  spawnSync(process.execPath, [COMMAND, ...args], { cwd, env: { PATH, ...env }, encoding: 'utf8' });

test('no program runs without --render, and with it each runs on a copy with no cluster', () =>
  inScratch({}, (bin) =>
    inScratch(BOTH, (folder) => {
      const runs = standInPrograms(bin, ['helm', 'kubectl']);
      for (const command of ['check', 'fit', 'plan', 'fix']) withPath(folder, [command], bin);
      expect(runs()).toEqual([]);
      expect(
        withPath(folder, ['check', '--render'], bin, { KUBECONFIG: '/mine', HELM_KUBEAPISERVER: 'mine' }).status,
      ).toBe(0);
      expect(
        runs()
          .map(({ args }) => args[1])
          .sort(),
      ).toEqual(['kustomize', 'template']);
      for (const { cwd, env } of runs()) {
        expect(cwd.startsWith(folder) || existsSync(cwd)).toBe(false);
        expect([env.KUBECONFIG, env.HELM_KUBEAPISERVER]).toEqual([`${cwd}/kubeconfig`, undefined]);
      }
    }),
  ));

test('an interrupt ends the program, and leaves no copy', () =>
  inScratch({}, (bin) =>
    inScratch(servingChart(), async (cwd) => {
      const runs = standInPrograms(bin, ['helm'], 'setTimeout(() => {}, 25_000)');
      const child = spawn(process.execPath, [COMMAND, 'check', '--render'], { cwd, env: { PATH: bin } });
      await expect.poll(runs, { timeout: 20_000 }).toHaveLength(1);
      child.kill('SIGINT');
      expect(await once(child, 'exit')).toEqual([null, 'SIGINT']);
      expect(existsSync(runs()[0].cwd)).toBe(false);
    }),
  ));

test('without the programs, --render gives a note and the findings of the text', () =>
  inScratch(BOTH, (folder) => {
    const { status, stdout, stderr } = withPath(folder, ['check', '--render'], folder);
    expect(stderr).toBe(
      'kubefit: Overlays are not rendered: neither kustomize nor kubectl is on the PATH.\nkubefit: Charts are not rendered: helm is not on the PATH.\n',
    );
    expect([status, stdout]).toEqual([0, withPath(folder, ['check'], folder).stdout]);
  }));

describe.skipIf(lacksPrograms)('with --render', () => {
  const files = {
    ...servingChart('replicas: 1\ncount: 1\nclassName: cards\n'),
    'rack.yaml': slice(6),
    'envs/prod.yaml': '# Eight of them.\nreplicas: 8\n',
    '.kubefit.yaml':
      'inventory: [rack.yaml]\nrender:\n  - { chart: serve, release: dev }\n  - { chart: serve, values: [envs/prod.yaml], release: prod, namespace: ml }\n',
  };
  const json = (folder, ...args) => JSON.parse(kubefit(folder, [...args, '--render', '--format', 'json']).stdout);

  test('check names the line and the release, and writes nothing', () =>
    inScratch(files, (folder) => {
      const before = readdirSync(folder, { recursive: true });
      const { findings, summary } = json(folder, 'check');
      expect(findings).toMatchObject([
        { file: 'envs/prod.yaml', line: 2, column: 11, rule: 'does-not-fit', release: 'prod', fix: null },
      ]);
      expect(summary.releases).toBe(2);
      expect(json(folder, 'check', 'serve/templates').findings).toEqual(findings);
      expect(readdirSync(folder, { recursive: true })).toEqual(before);
    }));

  test('a baseline hides a rendered finding', () =>
    inScratch(files, (folder) => {
      kubefit(folder, ['check', '--render', '--write-baseline', 'known.json']);
      expect(json(folder, 'check', '--baseline', 'known.json')).toMatchObject({
        findings: [],
        summary: { baselined: 1, stale: 0 },
      });
    }));

  test('fit judges each release in place of the templates', () =>
    inScratch(files, (folder) => {
      const pods = json(folder, 'fit').results.filter(({ kind }) => kind === 'Deployment');
      expect(pods).toMatchObject([
        { file: 'serve/templates/deployment.yaml', line: 2, release: 'dev', verdict: 'fits', namespace: null },
        {
          file: 'serve/templates/deployment.yaml',
          line: 2,
          release: 'prod',
          verdict: 'does-not-fit',
          namespace: 'ml',
          wanted: 8,
          copies: 6,
        },
      ]);
      expect(kubefit(folder, ['fit', '--render']).status).toBe(1);
    }));

  test('plan never adds releases up', () =>
    inScratch(files, (folder) => {
      const workloads = [{ file: 'serve/templates/deployment.yaml', line: 2, wanted: 8, placed: 6 }];
      const prod = { release: 'prod', verdict: 'does-not-fit', workloads };
      expect(json(folder, 'plan')).toMatchObject({
        verdict: 'does-not-fit',
        plans: [{ release: 'dev', verdict: 'fits' }, prod],
      });
      expect(json(folder, 'plan', 'envs/prod.yaml')).toMatchObject(prod);
      expect(kubefit(folder, ['plan', '--render', 'envs/prod.yaml', '--scale', 'Deployment/serve=6']).status).toBe(0);
    }));

  test('a release that cannot be rendered has no plan, and says why', () =>
    inScratch({ ...files, 'envs/prod.yaml': 'a: b: c\n' }, (folder) => {
      const { stdout, stderr } = kubefit(folder, ['plan', '--render', '--format', 'json', 'envs/prod.yaml']);
      expect(JSON.parse(stdout)).toMatchObject({ release: 'prod', verdict: 'unknown' });
      expect(stderr).toMatch(/^envs\/prod.yaml:1:1: error: Helm cannot render/);
    }));
});
