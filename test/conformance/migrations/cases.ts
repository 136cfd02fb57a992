import { stringify } from 'yaml';
import { DEPRECATION_CASES } from './deprecationCases';
import { DRA_CASES } from './draCases';
import { VERSION_CASES } from './versionCases';

export const CASES = [...DRA_CASES, ...VERSION_CASES, ...DEPRECATION_CASES];

export const textOf = (objects) =>
  objects.map((object) => stringify(object, { version: '1.1', directives: false })).join('---\n');
