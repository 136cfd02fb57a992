import { figure } from '../../../server/src/base/words';
import type { Block, Line, Story } from '../../../server/src/wording/story';
import { type Content, markup, type Markup } from './html';

// What the fit report and the plan view have in common.

/** More nodes than this are squares, and get a search box. */
const MOST_NAMED_NODES = 8;
const DENSE_FROM = 600;

export const percent = (share: number): string => `${(share * 100).toFixed(1)}%`;

export function lineOf(line: Line): Content {
  return line.map((run) =>
    typeof run === 'string'
      ? run
      : 'code' in run
        ? markup`<code>${run.code}</code>`
        : markup`<strong>${run.strong}</strong>`,
  );
}

export function blockOf(block: Block): Markup {
  if (block.kind === 'text') return markup`<p>${lineOf(block.line)}</p>`;
  if (block.kind === 'list')
    return markup`<p>${block.items.map((item, i) => [i > 0 && markup`<br>`, lineOf(item)])}</p>`;
  const rows = block.rows.map((row) => markup`<tr>${row.map((cell) => markup`<td>${lineOf(cell)}</td>`)}</tr>`);
  return markup`<table><tr>${block.head.map((cell) => markup`<th>${lineOf(cell)}</th>`)}</tr>${rows}</table>`;
}

export function storyOf({ verdict, headline, evidence }: Story<string>, more?: Content): Markup {
  return markup`<section class="story ${verdict}"><h1>${lineOf(headline)}</h1>${evidence.map(blockOf)}${more}</section>`;
}

export function sizeClassOf(nodes: number): 'named' | 'dense' | undefined {
  return nodes <= MOST_NAMED_NODES ? 'named' : nodes >= DENSE_FROM ? 'dense' : undefined;
}

export function nodesHeading(nodes: number, remark?: Content): Markup {
  const isNamed = sizeClassOf(nodes) === 'named';
  const search = markup`<input id="search" type="search" placeholder="Find a node" aria-label="Find a node by name or topology domain">`;
  return markup`<div class="heading"><h2>${isNamed ? 'Nodes' : `All ${figure(nodes)} nodes`}${remark}${!isNamed && markup`<span id="pointed" class="quiet" aria-hidden="true"></span>`}</h2>${!isNamed && search}</div><div id="found" role="status"></div>`;
}
