import type { Path } from '../value';

const NIM_DEVICES = ['draResources', '*', 'claimCreationSpec', 'devices', '*', 'celExpressions', '*'];

/** By group and kind, where an operator takes device selectors in a form of its own. */
export const SELECTOR_FIELDS: ReadonlyMap<string, Path> = new Map([
  ['apps.nvidia.com/NIMService', ['spec', ...NIM_DEVICES]],
  ['apps.nvidia.com/NIMPipeline', ['spec', 'services', '*', 'spec', ...NIM_DEVICES]],
]);
