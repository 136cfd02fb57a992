import { optionsOf } from '../../allocator/claim';
import type { Trouble } from '../../analysis/fit/answer';
import { troublePlace } from '../../analysis/fit/troubles';
import { deviceClassNamed } from '../../analysis/inventory';
import { selectorIn, settingOf } from '../../analysis/selectors';
import { originOf } from '../../analysis/subject/subject';
import { checkSelector } from '../../devices/selector/check';
import { checkQuantitiesAndVersions } from '../../devices/selector/checkValues';
import { readsOf } from '../../devices/selector/reads';
import { expressionsOf } from '../../devices/selector/written';
import type { KubeObject } from '../../manifest/objects';
import { verdictText } from '../../wording/summary';
import type { Scope } from '../../workspace/scope';
import type { Rule } from '../rule';
import { SLICES } from './examples';
import { FITTED_KINDS, ownMisfit, reportMisfit } from './misfit';

/** A count above the limit needs no inventory to be seen, and has a rule of its own. */
function isWrittenCount(trouble: Trouble): boolean {
  if (trouble.kind !== 'too-many-devices' || trouble.claim.isImplicit) return false;
  return optionsOf([trouble.claim]).every(({ option }) => option.count !== 'all');
}

/** A fault in a class's own selector has its finding there, which is in sight if the class is in the same file. */
function isReportedOnClass(object: KubeObject, trouble: Trouble, scope: Scope): boolean {
  const place = troublePlace(trouble);
  if (trouble.kind !== 'selector-fails' || place?.path.at(-1) !== 'deviceClassName') return false;
  const name = originOf(place.claim).spec?.at(...place.path).string;
  const deviceClass = name === undefined ? undefined : deviceClassNamed(scope, name)?.object;
  if (deviceClass?.document.file !== object.document.file) return false;
  const spec = deviceClass.root.get('spec');
  return expressionsOf(spec).some(({ string }, index) => {
    const selector = selectorIn(scope, string ?? '');
    const findings = [
      ...checkQuantitiesAndVersions(readsOf(selector)),
      ...checkSelector(selector, settingOf(scope, deviceClass, spec, index)),
    ];
    return findings.some((finding) => finding.kind !== 'deprecated' && finding.kind !== 'value');
  });
}

export const allocationError: Rule = {
  name: 'allocation-error',
  severity: 'warning',
  kinds: FITTED_KINDS,
  foreign: true,
  manual: {
    summary: 'On your inventory the scheduler would stop with an error, even if some node has the right devices.',
    details:
      'The causes are a selector that fails on a device, `allocationMode: All` against a constraint or beside an incomplete pool, ' +
      'and a DeviceClass that an imported cluster does not have. It is reported for the same inventories as `does-not-fit`.',
    example: `apiVersion: resource.k8s.io/v1
kind: ResourceClaim
metadata:
  name: train
spec:
  devices:
    requests:
      - name: gpus
        exactly:
          deviceClassName: gpu.example.com
          allocationMode: All
    constraints:
      - matchAttribute: gpu.example.com/index
`,
    files: { 'slices.yaml': SLICES },
  },
  checkInWorkspace(object, context) {
    const misfit = ownMisfit(object, 'error', context.scope);
    const trouble = misfit?.fit.trouble;
    if (trouble?.kind === 'driver-refuses') return;
    if (misfit && trouble && !isWrittenCount(trouble) && !isReportedOnClass(object, trouble, context.scope))
      reportMisfit(misfit, `Scheduling fails on \`${misfit.inventory}\`. ${verdictText(misfit.fit)}`, context);
  },
};
