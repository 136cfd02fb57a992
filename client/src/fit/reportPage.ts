import { randomBytes } from 'node:crypto';
import type { WebviewPanel } from 'vscode';

/** Every colour comes from the theme. States differ in border or pattern too, so colour is never the only sign. */
const STYLE = `
body {
  --good: var(--vscode-charts-green);
  --bad: var(--vscode-errorForeground);
  --warn: var(--vscode-editorWarning-foreground);
  --mine: var(--vscode-charts-blue);
  --quiet: var(--vscode-descriptionForeground);
  --others: color-mix(in srgb, var(--vscode-foreground) 55%, var(--vscode-editor-background));
  --line: var(--vscode-contrastBorder, color-mix(in srgb, var(--vscode-foreground) 22%, transparent));
  padding: 12px 16px; line-height: 1.45; overflow-wrap: anywhere;
}
.quiet { color: var(--quiet); font-weight: normal; }
.fits { --verdict: var(--good); }
.does-not-fit, .error { --verdict: var(--bad); }
.unknown { --verdict: var(--warn); }
code { font-family: var(--vscode-editor-font-family); font-size: 0.92em; }
button { font: inherit; color: inherit; background: none; border: 1px solid var(--line); border-radius: 4px; padding: 2px 8px; cursor: pointer; }
button[aria-pressed="true"] { border-color: var(--vscode-focusBorder); background: var(--vscode-list-inactiveSelectionBackground); }
button strong, h1 strong { color: var(--verdict); }
nav, .legend { display: flex; flex-wrap: wrap; gap: 4px 6px; align-items: center; }
.story { border-left: 3px solid var(--verdict); padding: 0 12px; margin: 14px 0; }
h1 { font-size: 1.25em; font-weight: normal; margin: 0; }
p, table { margin: 8px 0; }
table { border-collapse: collapse; display: block; overflow-x: auto; }
th, td + td { overflow-wrap: normal; }
th { font-weight: normal; color: var(--quiet); border-bottom: 1px solid var(--line); }
th, td { text-align: right; padding: 2px 0 2px 20px; }
th:first-child, td:first-child { text-align: left; padding-left: 0; }
td strong { color: var(--bad); }
.is-used { --state: var(--mine); }
.is-fits { --state: var(--good); }
.is-blocked, .is-error { --state: var(--bad); }
.is-unknown { --state: var(--warn); }
.muted { --state: var(--others); }
.mark { color: var(--state); font-weight: bold; flex: none; width: 1.3em; }
:focus-visible { outline: 2px solid var(--vscode-focusBorder); outline-offset: 1px; }
.heading { display: flex; justify-content: space-between; align-items: center; gap: 12px; margin: 16px 0 4px; }
.heading .quiet { margin-left: 8px; }
input { font: inherit; width: 14em; padding: 3px 6px; border-radius: 3px; color: var(--vscode-input-foreground); background: var(--vscode-input-background); border: 1px solid var(--vscode-input-border, var(--line)); }
input::placeholder { color: var(--vscode-input-placeholderForeground); }
#found button { margin: 0 0 4px 6px; }
.group { border-top: 1px solid var(--line); padding: 4px 0 6px; }
.label { display: flex; }
.label b { flex: none; min-width: 6.2em; padding-right: 6px; }
.nodes { display: flex; flex-wrap: wrap; gap: 2px; max-height: 84px; overflow-y: auto; padding: 3px 3px 3px 1.3em; }
.groups:not(.named) .nodes button { width: 11px; height: 11px; padding: 0; border-radius: 2px; border: 1px solid var(--state); background: color-mix(in srgb, var(--state) 65%, transparent); }
.groups:not(.named) .is-blocked .nodes button { background: color-mix(in srgb, var(--state) 12%, transparent); }
.groups.dense .group .nodes button { width: 7px; height: 7px; border-radius: 1px; }
.groups .group .nodes button[aria-pressed="true"] { box-shadow: 0 0 0 2px var(--vscode-foreground); }
.nodes .unfound { opacity: 0.15; }
.named .nodes { gap: 4px; }
.legend { gap: 2px 14px; font-size: 0.9em; }
.legend i { display: inline-block; box-sizing: border-box; width: 11px; height: 11px; padding: 0; margin-right: 6px; border-radius: 2px; }
.legend .swatch { height: 6px; vertical-align: middle; }
.swatch.taken { background: var(--mine); }
.swatch.held { background: var(--others); }
.card { border: 1px solid var(--line); border-left: 3px solid var(--state); border-radius: 4px; padding: 8px 10px; margin: 8px 0; }
h2 { display: flex; align-items: baseline; font-size: 1em; margin: 0; }
.domain { font-weight: normal; }
.outcome { margin-left: auto; padding-left: 12px; font-weight: normal; }
.cause { margin: 2px 0; }
.is-blocked:not(.muted) .cause { color: var(--bad); }
.resources { display: grid; grid-template-columns: repeat(auto-fill, minmax(210px, 1fr)); gap: 2px 20px; margin: 6px 0; font-size: 0.9em; }
h3 { font-size: 0.9em; font-weight: normal; color: var(--quiet); margin: 6px 0 3px; }
.tiles { display: flex; flex-wrap: wrap; gap: 4px; }
.tile { border: 1px solid var(--line); border-radius: 4px; padding: 3px 7px; font-size: 0.9em; }
.tile b { font-weight: 600; }
.tile.assigned { border-color: var(--mine); background: color-mix(in srgb, var(--mine) 24%, transparent); }
.tile.free { border-color: var(--good); }
.tile.held { background: repeating-linear-gradient(135deg, color-mix(in srgb, var(--vscode-foreground) 16%, transparent) 0 2px, transparent 2px 6px); }
.tile.tainted { border: 1px dashed var(--warn); }
.tile.blocked { border: 1px dashed var(--bad); }
.tile.unmatched { border-style: dotted; border-color: var(--quiet); opacity: 0.7; }
.counters { display: flex; flex-wrap: wrap; gap: 0 16px; margin-bottom: 6px; font-size: 0.9em; }
.bar { display: grid; grid-template-columns: auto auto; gap: 0 10px; margin: 2px 0; }
.bar span + span { color: var(--quiet); text-align: right; }
.bar.short span { color: var(--bad); font-weight: 600; }
.bar.short rect.whole { fill: color-mix(in srgb, var(--bad) 70%, transparent); }
.bar svg { grid-column: span 2; width: 0; min-width: 100%; height: 6px; border-radius: 3px; }
rect { height: 6px; }
rect.whole { fill: var(--line); }
rect.held { fill: var(--others); }
rect.taken { fill: var(--mine); }
footer { margin-top: 14px; font-size: 0.9em; }
footer button { margin-top: 6px; }
`;

/**
 * It swaps the body in place, which keeps the scroll position while the user types, and then puts back the focus and
 * the search. The editor keeps the state across a reload of the window.
 */
const SCRIPT = `
const host = acquireVsCodeApi();
const MOST_FOUND = 8;
const byId = (id) => document.getElementById(id);
const nodes = () => [...document.querySelectorAll('.nodes button')];
const remember = (more) => host.setState({ ...host.getState(), ...more });
let isNodeAsked = false;

function search() {
  const query = byId('search')?.value.trim().toLowerCase() ?? '';
  const isExact = (node) => Number(node.dataset.node.toLowerCase() === query);
  const found = nodes().filter((node) => !node.classList.toggle('unfound', !node.title.toLowerCase().includes(query)));
  const buttons = found.sort((a, b) => isExact(b) - isExact(a)).slice(0, MOST_FOUND).map(({ dataset: { node } }) => {
    const button = Object.assign(document.createElement('button'), { id: 'found-' + node, textContent: node });
    button.dataset.node = node;
    return button;
  });
  const count = found.length === 0 ? 'No node found.' : found.length + ' found:';
  byId('found')?.replaceChildren(...(query ? [count, ...buttons] : []));
}

function moveTo(node) {
  if (!node) return;
  for (const other of node.parentElement.querySelectorAll('[tabindex="0"]')) other.tabIndex = -1;
  node.tabIndex = 0;
  node.focus();
}

window.addEventListener('message', ({ data: { body, state } }) => {
  remember(state);
  if (body === undefined) return;
  const { id, dataset, selectionStart, selectionEnd } = document.hasFocus() ? document.activeElement : {};
  document.querySelector('main').innerHTML = body;
  if (byId('search')) byId('search').value = host.getState().query ?? '';
  search();
  if (id) (byId(id) ?? document.querySelector('#focused [data-act]') ?? nodes()[0])?.focus({ preventScroll: true });
  else if (dataset?.node) moveTo(nodes().find((node) => node.dataset.node === dataset.node));
  if (id === 'search') byId(id)?.setSelectionRange(selectionStart, selectionEnd);
  if (isNodeAsked) byId('focused')?.scrollIntoView({ block: 'nearest' });
  isNodeAsked = false;
});

document.addEventListener('click', ({ target }) => {
  const control = target.closest('[data-line], [data-node], [data-pick], button[data-act]');
  if (!control) return;
  isNodeAsked = 'node' in control.dataset;
  host.postMessage({ ...control.dataset });
});

document.addEventListener('change', ({ target }) => {
  if (target.dataset.act) host.postMessage({ ...target.dataset, value: target.value });
});

document.addEventListener('input', ({ target }) => {
  if (target.id !== 'search') return;
  remember({ query: target.value });
  search();
});

document.addEventListener('keydown', (event) => {
  const { target, key } = event;
  if (target.id === 'search' && key === 'Enter') document.querySelector('#found button')?.click();
  if (!target.matches('.nodes button')) return;
  const [all, own] = [nodes(), target.parentElement];
  const groups = [...document.querySelectorAll('.nodes')];
  const next = {
    ArrowRight: all[all.indexOf(target) + 1],
    ArrowLeft: all[all.indexOf(target) - 1],
    ArrowDown: groups[groups.indexOf(own) + 1]?.firstElementChild,
    ArrowUp: groups[groups.indexOf(own) - 1]?.firstElementChild,
    Home: own.firstElementChild,
    End: own.lastElementChild,
  };
  if (!(key in next)) return;
  event.preventDefault();
  moveTo(next[key]);
});

document.addEventListener('focusin', ({ target }) => {
  if (byId('pointed')) byId('pointed').textContent = target.matches('.nodes button') ? target.title : '';
});

host.postMessage({ ready: true });
`;

/** What the page tells the extension. */
export interface PageMessage {
  readonly ready?: boolean;
  readonly line?: string;
  /** Empty to select none. */
  readonly node?: string;
  readonly pick?: string;
  /** A control of the plan view, what it is about, and for an input its value. */
  readonly act?: string;
  readonly of?: string;
  readonly value?: string;
}

/** Nothing may be loaded from anywhere, and no script or style runs but these two. */
export function reportPage(nonce: string, title = '', style = ''): string {
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>${title}</title>
<style nonce="${nonce}">${STYLE}${style}</style>
</head>
<body><main></main><script nonce="${nonce}">${SCRIPT}</script></body>
</html>`;
}

/** `style` is added to the report's own. */
export function showPage(
  { webview, title }: WebviewPanel,
  style: string,
  receive: (message: PageMessage) => void,
): void {
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [] };
  webview.html = reportPage(randomBytes(16).toString('hex'), title, style);
  webview.onDidReceiveMessage(receive);
}
