// A real VS Code workbench and extension host, from code-server, driven through Chromium.
import { execFileSync, spawn } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { chromium } from 'playwright-core';

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'chat.disableAIFeatures': true,
  'files.autoSave': 'off',
  'editor.minimap.enabled': false,
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'json.schemaDownload.enable': false,
  'git.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
};

const BROWSER_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-quic',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

const TIMEOUT = 90_000;

function findChromium() {
  const candidates = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((folder) => ['chromium', 'google-chrome'].map((name) => join(folder, name)));
  const found = process.env.KUBEFIT_CHROMIUM ?? candidates.find(existsSync);
  if (!found) throw new Error('Chromium is not on PATH. Install it, or set KUBEFIT_CHROMIUM.');
  return found;
}

/** A scratch copy of a folder, or a folder made from texts by relative path. */
function makeWorkspace(parent, source) {
  const folder = join(parent, 'workspace');
  mkdirSync(folder);
  if (typeof source === 'string') cpSync(source, folder, { recursive: true });
  else {
    for (const [name, text] of Object.entries(source)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
  }
  return folder;
}

/**
 * Opens `files` in a workbench and calls `use`. The extension is `vsix`, installed, or else this checkout's build.
 * With `tests`, the workbench runs that extension-host suite, and `finished` gives its exit status.
 */
export async function withWorkbench(
  { files, vsix, tests, theme = 'dark', settings = {}, trusted = true, size = [1280, 800], env = {} },
  use,
) {
  const prefix = process.env.KUBEFIT_CODE_SERVER;
  if (!prefix) throw new Error('Set KUBEFIT_CODE_SERVER to the folder in which code-server is installed.');
  const home = mkdtempSync(join(tmpdir(), 'kubefit-editor-'));
  const folder = makeWorkspace(home, files);
  mkdirSync(join(home, 'data', 'User'), { recursive: true });
  const colours = { 'workbench.colorTheme': theme === 'dark' ? 'Dark Modern' : 'Light Modern' };
  writeFileSync(join(home, 'data', 'User', 'settings.json'), JSON.stringify({ ...SETTINGS, ...colours, ...settings }));

  // The prefix's own Node: its extension host does not run on Node 20.
  const node = join(prefix, 'bin', 'node');
  const base = [
    join(prefix, 'share/code-server/out/node/entry.js'),
    '--user-data-dir',
    join(home, 'data'),
    '--extensions-dir',
    join(home, 'extensions'),
  ];
  const environment = { ...process.env, HOME: home, EXTENSIONS_GALLERY: '{}', ...env };
  if (vsix) execFileSync(node, [...base, '--install-extension', resolve(vsix)], { env: environment, stdio: 'pipe' });
  const flags = [
    '--bind-addr',
    '127.0.0.1:0',
    '--auth',
    'none',
    '--disable-proxy',
    '--disable-telemetry',
    '--disable-update-check',
  ];
  const server = spawn(node, [...base, ...flags, ...(trusted ? ['--disable-workspace-trust'] : [])], {
    env: environment,
    detached: true,
  });
  let browser;
  try {
    const host = await listeningHost(server);
    browser = await chromium.launch({ executablePath: findChromium(), args: BROWSER_FLAGS });
    const page = await browser.newPage({ viewport: { width: size[0], height: size[1] } });
    page.setDefaultTimeout(TIMEOUT);
    let exit;
    const finished = new Promise((done) => (exit = done));
    await page.exposeFunction(
      'codeAutomationLog',
      (_type, args) => args.some((arg) => /^(ok|not ok) /.test(String(arg))) && console.log(...args),
    );
    await page.exposeFunction('codeAutomationExit', exit);
    const remote = (path) => `vscode-remote://${host}${resolve(path)}`;
    const payload = [
      ['skipWelcome', 'true'],
      ...(vsix ? [] : [['extensionDevelopmentPath', remote('.')]]),
      ...(tests ? [['extensionTestsPath', remote(tests)]] : []),
    ];
    await page.goto(
      `http://${host}/?folder=${encodeURIComponent(folder)}&payload=${encodeURIComponent(JSON.stringify(payload))}`,
    );
    if (!tests) await page.locator('.explorer-folders-view .monaco-list-row').first().waitFor();
    return await use({ ...actions(page), page, folder, finished });
  } finally {
    await browser?.close();
    if (server.exitCode === null) process.kill(-server.pid, 'SIGKILL');
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }
}

function listeningHost(server) {
  return new Promise((found, fail) => {
    let output = '';
    const timer = setTimeout(() => fail(new Error(`code-server did not start:\n${output}`)), TIMEOUT).unref();
    server.on('error', fail);
    for (const stream of [server.stdout, server.stderr]) {
      stream.on('data', (chunk) => {
        const host = /listening on http:\/\/([\d.:]+)/.exec((output += chunk))?.[1];
        if (!host) return;
        clearTimeout(timer);
        found(host);
      });
    }
  });
}

function actions(page) {
  const quickInput = async (text, label) => {
    await page.keyboard.press('F1');
    await page.locator('.quick-input-box input').fill(text);
    await page.locator('.quick-input-list .monaco-list-row.focused', { hasText: label }).waitFor();
    await page.keyboard.press('Enter');
  };
  const command = (title) => quickInput(`>${title}`, title);
  /** Lines and columns start at 1. */
  const goTo = (line, column = 1) => quickInput(`:${line}:${column}`, `${line}`);
  return {
    command,
    goTo,
    async open(name) {
      const base = name.split('/').at(-1);
      await quickInput(name, base);
      await page.locator('.tab.active', { hasText: base }).waitFor();
      await page.locator('.editor-instance .view-line').first().waitFor();
    },
    /** Shows the hover at a position, and gives its text once that matches. */
    async hover(line, column, expected = /\S/) {
      const hover = page.locator('.monaco-hover:visible', { hasText: expected });
      for (const deadline = Date.now() + TIMEOUT; ; await page.keyboard.press('Escape')) {
        await goTo(line, column);
        await command('Show or Focus Hover');
        const error = await hover.waitFor({ timeout: 5000 }).catch((failure) => failure);
        if (!error) return hover.innerText();
        if (Date.now() > deadline) throw error;
      }
    },
    /** What the active editor shows. */
    async text() {
      const lines = await page
        .locator('.editor-instance .view-line')
        .evaluateAll((elements) => elements.map((line) => [parseInt(line.style.top), line.textContent]));
      return lines
        .sort(([a], [b]) => a - b)
        .map(([, text]) => text.replaceAll('\u00a0', ' '))
        .join('\n');
    },
  };
}
