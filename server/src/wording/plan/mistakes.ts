import { MOST_NEW_NODES, type WhatIfMistake } from '../../analysis/plan/whatIf';
import { code, didYouMean, figure, listed } from '../../base/words';
import { doubtText } from '../unknown';

export function whatIfMistakeText(mistake: WhatIfMistake): string {
  switch (mistake.kind) {
    case 'no-node':
      return `The inventory has no node ${code(mistake.name)}.${didYouMean(mistake.meant)}`;
    case 'no-workload':
      return `The plan has no workload ${code(mistake.name)}.${didYouMean(mistake.meant, 'Write it as KIND/NAME.')}`;
    case 'ambiguous':
      return `${code(mistake.name)} is in several namespaces. Write ${listed(mistake.choices, 'or', 4)}.`;
    case 'not-scalable':
      return `${code(mistake.name)} has no one number of replicas to set.`;
    case 'too-many-nodes':
      return `At most ${figure(MOST_NEW_NODES)} nodes can be added.`;
    case 'sample':
      return doubtText(mistake.doubt);
  }
}
