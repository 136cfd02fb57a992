import { sum } from '../../../../server/src/base/collections';
import { counted, figure } from '../../../../server/src/base/words';
import type { PlanAnswer, PlanReport, WhatIf } from '../../../../server/src/lsp/planProtocol';
import type { Gauge, NodeDetails, Pattern, PlanDrawing, Segment } from '../../../../server/src/wording/plan/drawing';
import { prose } from '../../../../server/src/wording/story';
import { type Content, markup, type Markup } from '../html';
import { blockOf, lineOf, nodesHeading, percent, sizeClassOf, storyOf } from '../storyHtml';
import { COLOURS } from './planStyle';

/** What a control asks for. `of` is the node, workload, release or remedy, and an input's value comes with it. */
export type Act =
  | 'drain'
  | 'undrain'
  | 'add-node'
  | 'add-sample'
  | 'nodes'
  | 'scale'
  | 'unscale'
  | 'try'
  | 'reset'
  | 'each-node'
  | 'release'
  | 'reveal';

const colourOf = (workload: Segment['workload'] | undefined): string =>
  typeof workload === 'number' ? `w${workload % COLOURS}` : 'others';

/** The id lets the page put the focus back after it is drawn again. */
function button(act: Act, of: string | number, label: Content, title?: string): Markup {
  return markup`<button id="${act}-${of}" data-act="${act}" data-of="${of}" ${title !== undefined && markup`title="${title}" aria-label="${title}"`}>${label}</button>`;
}

function counter(act: Act, of: string, value: number, label: string): Markup {
  return markup`<input id="${act}-${of}" type="number" min="0" value="${value}" data-act="${act}" data-of="${of}" aria-label="${label}">`;
}

const swatch = (workload: Segment['workload']): Markup => markup`<i class="swatch ${colourOf(workload)}"></i>`;

function gaugeOf({ name, text, segments }: Gauge): Markup {
  const parts = segments.map(({ workload, share, text: tip }, i) => {
    const from = sum(segments.slice(0, i), (one) => one.share);
    return markup`<rect class="${colourOf(workload)}" x="${percent(from)}" width="${percent(share)}"><title>${tip}</title></rect>`;
  });
  return markup`<div class="bar gauge"><span>${name}</span><span>${text}</span><svg role="img" aria-label="${segments.map((one) => one.text).join(', ') || 'all free'}"><rect class="whole" width="100%"/>${parts}</svg></div>`;
}

function whatIfsOf({ drain = [], addNodes = [], scale = [] }: WhatIf): Content {
  const chips = [
    ...drain.map(
      (node) =>
        markup`<span class="chip">drain <code>${node}</code>${button('undrain', node, '×', `Do not drain ${node}`)}</span>`,
    ),
    ...addNodes.map(
      ({ like, count }) =>
        markup`<span class="chip">add ${counter('nodes', like, count, `Nodes like ${like}`)} like <code>${like}</code></span>`,
    ),
    ...scale.map(
      ({ workload, count }) =>
        markup`<span class="chip">scale <code>${workload}</code> to ${count}${button('unscale', workload, '×', `Leave ${workload} as it is written`)}</span>`,
    ),
  ];
  return (
    chips.length > 0 &&
    markup`<div class="what-ifs" role="group" aria-label="What if"><b>What if</b>${chips}${button('reset', '', 'Reset')}</div>`
  );
}

function remediesOf({ remedies }: PlanReport): Content {
  const items = remedies.map(
    ({ description, isWhatIf }, i) =>
      markup`<li>${lineOf(prose(description))} ${isWhatIf && button('try', i, 'Try it')}</li>`,
  );
  return (
    items.length > 0 &&
    markup`<p>${items.length > 1 ? 'Each of these starts' : 'This starts'} every pod:</p><ul>${items}</ul>`
  );
}

function workloadsOf({ workloads, table }: PlanReport): Markup {
  const rows = workloads.map(({ kind, name, handle, replicas, evicted, wanted, placed }, i) => {
    const [, ...cells] = table?.rows[i] ?? [[], [`${figure(placed)} of ${figure(wanted)}`]];
    const title = markup`${swatch(i)}${kind} ${button('reveal', i, name || '(unnamed)')}${evicted && ' (evicted)'}`;
    return markup`<tr><td>${title}</td><td>${replicas !== undefined && counter('scale', handle, replicas, `Replicas of ${handle}`)}</td>${cells.map((cell) => markup`<td>${lineOf(cell)}</td>`)}</tr>`;
  });
  const [, ...head] = table?.head ?? [[], ['pods']];
  return markup`<table class="workloads"><tr><th>workload</th><th>replicas</th>${head.map((cell) => markup`<th>${lineOf(cell)}</th>`)}</tr>${rows}</table>`;
}

function patternOf({ title, state, gauge, nodes }: Pattern, focus: string | undefined, isNamed: boolean): Markup {
  const stop = nodes.find(({ name }) => name === focus) ?? nodes[0];
  const buttons = nodes.map((node) => {
    const { name, isNew, workloads } = node;
    const second = workloads.length > 1 && `and-${colourOf(workloads[1])}`;
    return markup`<button class="${state === 'used' && colourOf(workloads[0])} ${second} ${isNew && 'new'}" data-node="${name}" title="${name}" tabindex="${node === stop ? 0 : -1}" aria-pressed="${String(name === focus)}">${isNamed && name}</button>`;
  });
  return markup`<div class="group pattern ${state}"><div class="label"><b>${counted(nodes.length, 'node')}</b><span>${title}</span>${gauge && gaugeOf(gauge)}</div><div class="nodes" role="toolbar" aria-label="${title}">${buttons}</div></div>`;
}

function detailsOf({ name, state, isNew, pods, gauges }: NodeDetails): Markup {
  const drain = state === 'drained' ? button('undrain', name, 'Do not drain') : button('drain', name, 'Drain');
  const actions = isNew ? 'added' : [drain, ' ', button('add-node', name, 'Add a node like it')];
  const held = pods.map(({ workload, text }) => markup`<span>${swatch(workload)}${text}</span>`);
  const none =
    state === 'drained'
      ? 'Drained: it takes no pod.'
      : state === 'cordoned'
        ? 'Cordoned.'
        : 'It gets no pod of the plan.';
  return markup`<div id="focused"><div class="heading"><h2>Selected node</h2><button id="close" data-node="">Close</button></div><section class="card is-used ${pods.length === 0 && 'muted'}"><h2>${name}<span class="outcome">${actions}</span></h2><div class="legend">${held.length > 0 ? held : none}</div><div class="resources">${gauges.map(gaugeOf)}</div></section></div>`;
}

function nodesOf({ patterns, focused }: PlanDrawing, samples: readonly string[]): Content {
  const count = sum(patterns, ({ nodes }) => nodes.length);
  const size = sizeClassOf(count);
  const hasOthers = patterns.some(({ gauge }) => gauge?.segments.some(({ workload }) => workload === 'others'));
  const options = samples.map((name) => markup`<option>${name}</option>`);
  return [
    nodesHeading(count),
    markup`<div class="groups ${size}">${patterns.map((pattern) => patternOf(pattern, focused?.name, size === 'named'))}</div>`,
    markup`<div class="legend quiet">${hasOthers && markup`<span>${swatch('others')}other pods</span>`}<span>Select a node to drain it, or to add one like it.</span><select id="add-sample" data-act="add-sample" aria-label="Add a node of a sample"><option value="">Add a sample's node…</option>${options}</select></div>`,
    focused && detailsOf(focused),
  ];
}

function bodyOf(report: PlanReport, whatIfs: Content): Content {
  const { story, drawing, afterwards, mayTryNodeLoss, samples } = report;
  return [
    whatIfs,
    storyOf(story, remediesOf(report)),
    workloadsOf(report),
    drawing && nodesOf(drawing, samples),
    afterwards.length > 0 && markup`<div class="heading"><h2>What is left</h2></div>`,
    afterwards.map(blockOf),
    mayTryNodeLoss && button('each-node', '', 'Try the loss of each node'),
    markup`<footer class="quiet">${story.smallPrint.map((note) => markup`<div>${lineOf(note)}</div>`)}<button id="pick" data-pick="inventory">Choose inventory…</button></footer>`,
  ];
}

/** The body of the plan view. */
export function planHtml(answer: PlanAnswer | undefined, whatIf: WhatIf): string {
  if (!answer) return markup`<p>Open a manifest with workloads, and run <b>Kubefit: Show Plan</b>.</p>`.text;
  const { title, releases, release, report, mistake } = answer;
  const choices = releases.map(
    (name) =>
      markup`<button id="release-${name}" data-act="release" data-of="${name}" aria-pressed="${String(name === release)}">${name}</button>`,
  );
  const nav = markup`<nav><span class="quiet">Plan of ${title}</span>${choices.length > 1 && choices}</nav>`;
  const whatIfs = whatIfsOf(whatIf);
  if (report) return markup`${nav}${bodyOf(report, whatIfs)}`.text;
  const message =
    mistake === undefined ? markup`Nothing in <code>${title}</code> starts a pod.` : lineOf(prose(mistake));
  return markup`${nav}${whatIfs}<p role="alert">${message}</p>`.text;
}
