import { sum } from '../../../server/src/base/collections';
import { counted, figure } from '../../../server/src/base/words';
import type { FitReport } from '../../../server/src/lsp/fitProtocol';
import type { DomainTable, Drawing, NodeCard, NodeGroup, NodeState } from '../../../server/src/wording/drawing';
import type { Bar, Shelf, Tile } from '../../../server/src/wording/shelves';
import { plainText, VERDICT_MARKS } from '../../../server/src/wording/story';
import { markup, type Content, type Markup } from './html';
import { blockOf, lineOf, nodesHeading, percent, sizeClassOf, storyOf } from './storyHtml';

const NODE_MARKS: Readonly<Record<NodeState, string>> = {
  used: '●',
  fits: '✓',
  blocked: '✗',
  error: '!',
  unknown: '?',
};

const TILE_STATES: Readonly<Record<Tile['state'], string>> = {
  assigned: 'would be allocated',
  free: 'matches and is free',
  held: 'held by another claim',
  tainted: 'tainted',
  blocked: 'no room left',
  unmatched: 'does not match',
};

const MOST_ENTRIES = 12;

function barOf({ name, held, taken, text, isShort }: Bar): Markup {
  // The policy allows no inline styles, but SVG takes its sizes as attributes.
  return markup`<div class="bar ${isShort && 'short'}"><span>${name}</span><span>${text}</span><svg aria-hidden="true"><rect class="whole" width="100%"/><rect class="held" width="${percent(held)}"/><rect class="taken" x="${percent(held)}" width="${percent(taken)}"/></svg></div>`;
}

function tileOf({ name, state, users, facts, bars, details }: Tile): Markup {
  const remarks = users.length > 0 ? users : state === 'unmatched' || state === 'free' ? [] : [TILE_STATES[state]];
  return markup`<div class="tile ${state}" title="${`${name}: ${TILE_STATES[state]}\n${details}`}"><b>${name}</b>${remarks.map((remark) => markup`<div>${remark}</div>`)}${facts.map((fact) => markup`<div class="quiet">${fact}</div>`)}${bars.map(barOf)}</div>`;
}

function shelfOf({ title, bars, tiles, undrawn }: Shelf): Markup {
  const rest =
    undrawn > 0 &&
    (tiles.length > 0
      ? ` · ${figure(undrawn)} more not drawn`
      : ` · ${counted(undrawn, 'device')}, none of which matches`);
  return markup`<h3>${title}${rest}</h3>${bars.length > 0 && markup`<div class="counters">${bars.map(barOf)}</div>`}<div class="tiles">${tiles.map(tileOf)}</div>`;
}

function markOf(state: NodeState): Markup {
  return markup`<span class="mark" aria-hidden="true">${NODE_MARKS[state]}</span>`;
}

function cardOf({ names, count, state, isMuted, domains, outcome, obstacles, resources, shelves }: NodeCard): Markup {
  const others =
    count > 1 && markup` <span class="quiet">and ${count === 2 ? names[1] : `${figure(count - 1)} like it`}</span>`;
  const where = domains.map((domain) => markup` <code class="domain">${domain}</code>`);
  const title = markup`<h2>${markOf(state)}<span title="${names.join(', ')}">${names[0]}${others}${where}</span><span class="outcome">${outcome}</span></h2>`;
  const causes = obstacles.map(
    (line) => markup`<div class="cause">${state === 'used' && 'For one more: '}${lineOf(line)}</div>`,
  );
  const bars = resources.length > 0 && markup`<div class="resources">${resources.map(barOf)}</div>`;
  return markup`<section class="card is-${state} ${isMuted && 'muted'}">${title}${causes}${bars}${shelves.map(shelfOf)}</section>`;
}

/** A group is one stop for the Tab key, and the page's script moves within it. */
function groupOf({ state, title, isMuted, nodes }: NodeGroup, focus: string | undefined, isNamed: boolean): Markup {
  const stop = nodes.find(({ name }) => name === focus) ?? nodes[0];
  const buttons = nodes.map((node) => {
    const { name, domains } = node;
    return markup`<button data-node="${name}" title="${[name, ...domains].join(' · ')}" tabindex="${node === stop ? 0 : -1}" aria-pressed="${String(name === focus)}">${isNamed && name}</button>`;
  });
  const label = markup`<div class="label">${markOf(state)}<b>${counted(nodes.length, 'node')}</b><span>${lineOf(title)}</span></div>`;
  return markup`<div class="group is-${state} ${isMuted && 'muted'}">${label}<div class="nodes" role="toolbar" aria-label="${plainText(title)}">${buttons}</div></div>`;
}

function overviewOf({ groups, about, focused }: Drawing): Content {
  const count = sum(groups, ({ nodes }) => nodes.length);
  if (count === 1) return undefined;
  const size = sizeClassOf(count);
  const whose = about !== undefined && markup` <span class="quiet">causes are for ${about}</span>`;
  return [
    nodesHeading(count, whose),
    markup`<div class="groups ${size}">${groups.map((group) => groupOf(group, focused?.names[0], size === 'named'))}</div>`,
  ];
}

function domainsOf({ key, rows, unlisted }: DomainTable): Content {
  return [
    blockOf({
      kind: 'table',
      head: [[{ code: key }], ['nodes'], ['pods placed']],
      rows: rows.map(({ value, nodes, pods }) => [[{ code: value }], [figure(nodes)], [figure(pods)]]),
    }),
    unlisted > 0 && markup`<p class="quiet">and ${counted(unlisted, 'more domain')}</p>`,
  ];
}

function legendOf(cards: readonly NodeCard[]): Content {
  const shelves = cards.flatMap((card) => card.shelves);
  const states = new Set<string>(shelves.flatMap(({ tiles }) => tiles.map(({ state }) => state)));
  const bars = cards.flatMap(({ resources }) => resources);
  const keys = [
    ...Object.entries(TILE_STATES).flatMap(([state, label]) =>
      states.has(state) ? markup`<span><i class="tile ${state}"></i>${label}</span>` : [],
    ),
    bars.some(({ taken }) => taken > 0) && markup`<span><i class="swatch taken"></i>these pods</span>`,
    bars.some(({ held }) => held > 0) && markup`<span><i class="swatch held"></i>other pods</span>`,
  ];
  return markup`<div class="legend quiet">${keys}</div>`;
}

function drawingOf(drawing: Drawing): Content {
  const { focused, cards, domains, undrawn } = drawing;
  const title = cards[0]?.state === 'blocked' ? 'Closest to fitting' : 'On the nodes';
  return [
    overviewOf(drawing),
    focused &&
      markup`<div id="focused"><div class="heading"><h2>Selected node</h2><button id="close" data-node="">Close</button></div>${cardOf(focused)}</div>`,
    domains.map(domainsOf),
    markup`<div class="heading"><h2>${title}</h2></div>`,
    cards.map(cardOf),
    legendOf(focused ? [focused, ...cards] : cards),
    undrawn > 0 &&
      markup`<p class="quiet">${counted(undrawn, 'other node')} not drawn. Select one above to draw it.</p>`,
  ];
}

function entriesOf({ file, entries, shown }: FitReport): Markup {
  const index = shown?.index ?? 0;
  const from = Math.max(0, Math.min(index - MOST_ENTRIES / 2, entries.length - MOST_ENTRIES));
  const buttons = entries
    .slice(from, from + MOST_ENTRIES)
    .map(
      ({ kind, name, line, verdict }, i) =>
        markup`<button class="${verdict}" id="entry-${from + i}" aria-pressed="${String(from + i === index)}" data-line="${line}"><strong>${VERDICT_MARKS[verdict]}</strong> ${kind} ${name}</button>`,
    );
  return markup`<nav><span class="quiet">${file}</span>${buttons}${entries.length > MOST_ENTRIES && markup`<span class="quiet">${figure(entries.length)} in this file</span>`}</nav>`;
}

/** The body of the report view. */
export function reportHtml(report: FitReport | null): string {
  if (!report?.shown) {
    const where = report ? markup`Nothing in <code>${report.file}</code> asks for a device. ` : '';
    return markup`<p>${where}Open a manifest with a claim, a DeviceClass, or pods that ask for devices.</p>`.text;
  }
  const { story, drawing } = report.shown;
  const notes = [...story.smallPrint, ['Each object is judged on its own.']];
  return markup`${entriesOf(report)}${storyOf(story)}${drawing && drawingOf(drawing)}<footer class="quiet">${notes.map((note) => markup`<div>${lineOf(note)}</div>`)}<button id="pick" data-pick="inventory">Choose inventory…</button></footer>`
    .text;
}
