import type { Referee } from '../../referee/client';
import { project, ROOT } from '../../support/project';
import { type Answer, type Checked, checkWith, judge, type Located, type Outcome } from '../validation/compare';
import type { Json } from '../validation/seeds';
import type { CustomMutant } from './mutants';

/** Without its conversion webhook, which the server would otherwise try to call. */
export function standalone(definition: Json): Json {
  const { conversion, ...spec } = definition.spec;
  return { ...definition, spec };
}

export async function install(referee: Referee, definitions: readonly Json[]): Promise<void> {
  const store = async (definition: Json): Promise<void> => {
    const { accepted, wording } = await referee.create(standalone(definition), { persist: true, wording: true });
    if (!accepted) throw new Error(`The API server refused ${definition.metadata.name}: ${wording}`);
  };
  await Promise.all(definitions.map(store));
}

/** Checks objects in one workspace, whose `crds` names these files. */
export function checkerFor(crdFiles: readonly string[]): (object: Json) => Checked {
  const files = Object.fromEntries(crdFiles.map((text, i) => [`crds/${i}.yaml`, text]));
  const { service } = project({ '.kubefit.yaml': 'crds: [crds]\n', ...files });
  const path = `${ROOT}/main.yaml`;
  return (object) =>
    checkWith(object, (text) => {
      service.open(path, text);
      return service.findings(path);
    });
}

/** The server gives a CRD's schema, if all versions have the same, the place that it had in an old API. */
function asWritten([reason, ...fields]: Exclude<Answer, true>): Answer {
  return [
    reason,
    ...fields.map((field) => field.replace(/^spec\.validation\.(?=openAPIV3Schema)/, 'spec.versions.schema.')),
  ];
}

export function compare(
  checked: Checked,
  { changes }: CustomMutant,
  answer: Answer,
): { outcome: Outcome; errors: Located[] } {
  const { outcome, errors } = judge(checked, changes, answer === true || asWritten(answer));
  // The server names no field for a rule on the whole object, which Kubefit underlines at its kind.
  const isOnWhole = answer !== true && answer.includes('<nil>');
  const isCaught =
    isOnWhole && errors.some(({ rule, paths }) => rule === 'failed-crd-rule' && paths[0]?.[0] === 'kind');
  return { outcome: isCaught ? 'caught' : outcome, errors };
}
