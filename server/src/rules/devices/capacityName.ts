import { settingOf } from '../../analysis/selectors';
import { findName, type QualifiedName, qualify } from '../../devices/driverSchema';
import { Candidates, driversOf } from '../../devices/selector/analysis';
import { checkRequiredName } from '../../devices/selector/requiredNames';
import { selectorListsOf } from '../../devices/selector/written';
import { CLAIM_KINDS } from '../../kube/claims';
import { changeKeyTo } from '../../manifest/edit/fix';
import type { Rule } from '../rule';
import { claimExample } from '../selectors/examples';

/** How the candidates' slices spell a capacity: as the inventory shows, else as their schemas say. */
function spellingsOf({ groups, types }: Candidates, wanted: QualifiedName): string[] {
  const fullName = `${wanted.domain}/${wanted.name}`;
  const seen = groups.flatMap(({ devices }) => devices.flatMap(({ capacity }) => capacity.get(fullName)?.key ?? []));
  const declared = types.flatMap(({ schema }) => (schema && findName(schema, 'capacity', wanted)) ?? []);
  return seen.length > 0 ? seen : declared.map(({ key }) => (key.includes('/') ? fullName : wanted.name));
}

function keyProblem(
  candidates: Candidates,
  key: string,
): { message: string; key?: string; deprecated?: boolean } | undefined {
  const sure = candidates.groups.filter((group) => candidates.setting.isBinding && candidates.passes(group) === 'yes');
  const drivers = driversOf(candidates.types) ?? [...new Set(sure.map(({ input }) => input.driver))];
  const meanings = (key.includes('/') ? [''] : drivers).map((driver) => qualify(key, driver));
  const problems = meanings.map((name) => checkRequiredName(candidates, { kind: 'capacity', ...name }));
  const [problem] = problems;
  if (problem && !problems.includes(undefined)) {
    const [meant] = problem.meant?.kind === 'capacity' ? spellingsOf(candidates, problem.meant) : [];
    return { message: problem.message, key: meant, deprecated: problem.fault === 'deprecated' };
  }
  const spellings = meanings.flatMap((name) => spellingsOf(candidates, name));
  const [spelling] = spellings;
  if (spelling === undefined || spellings.includes(key)) return undefined;
  const message = `The driver publishes this capacity as \`${spelling}\`. A request must spell it the same way, or no device matches.`;
  return { message, key: spelling };
}

export const capacityName: Rule = {
  name: 'capacity-name',
  severity: 'warning',
  explainsMisfit: true,
  kinds: CLAIM_KINDS,
  anyYaml: true,
  evidence: 'value',
  manual: {
    summary: 'A key of `capacity.requests` is not a capacity of the requested devices.',
    details:
      "The key must equal the slice's letter for letter. Unlike in a selector, `memory` and `DRIVER/memory` are different names.",
    example: claimExample(
      'gpu.nvidia.com',
      '          capacity:\n            requests:\n              gpu.nvidia.com/memory: 20Gi\n',
    ),
  },
  checkInWorkspace(object, context) {
    for (const { holder } of selectorListsOf(object, context.target)) {
      const requests = holder.at('capacity', 'requests');
      if (requests.entries().length === 0) continue;
      const candidates = new Candidates(settingOf(context.scope, object, holder));
      for (const [written, field] of requests.entries()) {
        const problem = keyProblem(candidates, written);
        if (!problem) continue;
        const { message, key, deprecated } = problem;
        context.report(field, message, {
          on: 'key',
          severity: deprecated ? 'information' : 'warning',
          fixes: changeKeyTo(field, key),
        });
      }
    }
  },
};
