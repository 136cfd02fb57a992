import type { WhatIf } from '../../../../server/src/lsp/planProtocol';

/** A count of 0 or less takes the nodes away again. */
export function withNodes(whatIf: WhatIf, like: string, count: number): WhatIf {
  const others = whatIf.addNodes?.filter((one) => one.like !== like) ?? [];
  return { ...whatIf, addNodes: count > 0 ? [...others, { like, count }] : others };
}

export function withMoreNodes(whatIf: WhatIf, like: string, count: number): WhatIf {
  return withNodes(whatIf, like, count + (whatIf.addNodes?.find((one) => one.like === like)?.count ?? 0));
}

/** Without a count, the workload is as it is written. */
export function withScale(whatIf: WhatIf, workload: string, count?: number): WhatIf {
  const others = whatIf.scale?.filter((one) => one.workload !== workload) ?? [];
  return { ...whatIf, scale: count === undefined ? others : [...others, { workload, count }] };
}

export function withDrain(whatIf: WhatIf, node: string, isDrained: boolean): WhatIf {
  const others = whatIf.drain?.filter((name) => name !== node) ?? [];
  return { ...whatIf, drain: isDrained ? [...others, node] : others };
}
