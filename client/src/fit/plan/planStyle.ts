/** All from the theme. Each bar and row also says in words what its colours show. */
const PALETTE = [
  'var(--vscode-charts-blue)',
  'var(--vscode-charts-green)',
  'var(--vscode-charts-purple)',
  'var(--vscode-charts-yellow)',
  'var(--vscode-terminal-ansiCyan)',
  'var(--vscode-terminal-ansiBrightMagenta)',
  'color-mix(in srgb, var(--vscode-charts-red) 55%, var(--vscode-charts-yellow))',
  'color-mix(in srgb, var(--vscode-charts-blue) 45%, var(--vscode-foreground))',
];

export const COLOURS = PALETTE.length;

/** What the plan view adds to the fit report's style. */
export const PLAN_STYLE = `
${PALETTE.map((colour, i) => `.w${i} { --own: ${colour}; } .and-w${i} { --second: ${colour}; }`).join('\n')}
.others { --own: var(--others); }
.order-dependent { --verdict: var(--warn); }
ul { margin: 4px 0 8px; padding-left: 18px; }
li button { padding: 0 6px; white-space: nowrap; }
select { font: inherit; padding: 2px 4px; color: var(--vscode-dropdown-foreground); background: var(--vscode-dropdown-background); border: 1px solid var(--vscode-dropdown-border, var(--line)); border-radius: 3px; }
input[type="number"] { width: 4em; padding: 0 4px; text-align: right; }
.what-ifs { display: flex; flex-wrap: wrap; gap: 4px 8px; align-items: center; margin-top: 10px; }
.chip { border: 1px dashed var(--vscode-focusBorder); border-radius: 4px; padding: 2px 6px; }
.chip button { border: none; padding: 0 0 0 6px; }
.workloads td:first-child button { border: none; padding: 0; color: var(--vscode-textLink-foreground); }
.workloads td + td { white-space: nowrap; }
.swatch, .legend .swatch { display: inline-block; width: 10px; height: 10px; margin-right: 6px; border-radius: 2px; background: var(--own); vertical-align: baseline; }
.legend { margin: 6px 0; }
.pattern .label { flex-wrap: wrap; align-items: center; }
.pattern .label > span { flex: 1 1 10em; }
.pattern .gauge { flex: 0 1 19em; font-size: 0.9em; }
.gauge svg, .gauge rect { height: 10px; }
.gauge rect:not(.whole) { fill: var(--own); stroke: var(--vscode-editor-background); }
.pattern { --own: transparent; --state: var(--others); }
.pattern .nodes { padding-left: 3px; }
.groups:not(.named) .pattern .nodes button { border-color: var(--state); background: linear-gradient(135deg, var(--own) 55%, var(--second, var(--own)) 55%); }
.groups:not(.named) .pattern.used .nodes button { border-color: transparent; }
.groups.dense .pattern.used .nodes button { background: var(--own); }
.named .pattern.used .nodes button { border-color: var(--own); box-shadow: inset 4px 0 var(--own); padding-left: 11px; }
.pattern.drained { --state: var(--bad); }
.pattern.drained .label { color: var(--bad); }
.named .pattern.drained .nodes button { text-decoration: line-through; border-color: var(--bad); }
.groups .pattern .nodes button.new { border: 1px dashed var(--vscode-foreground) !important; }
`;
