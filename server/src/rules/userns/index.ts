import type { Rule } from '../rule';
import { powerlessCapability } from './powerlessCapability';
import { unmappedId } from './unmappedId';
import { volumeWithoutIdmap } from './volumeWithoutIdmap';

export const userNamespaceRules: readonly Rule[] = [unmappedId, powerlessCapability, volumeWithoutIdmap];
