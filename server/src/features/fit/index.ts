import { analyse } from '../../analysis/analyse';
import { subjectOf } from '../../analysis/subject/subjects';
import type { Fix } from '../../manifest/edit/fix';
import { fixesFor } from '../../rules/fit/fixes';
import type { Cursor, Provider } from '../provider';
import { fitHover, isAboutFit } from './hover';
import { fitLenses } from './lenses';
import { changesThatPack, planLenses } from './plan';

/** Wherever the hover names a change, it can be made. */
function changesThatFit({ object, field, scope }: Cursor): Fix[] {
  const subject = object && subjectOf(object, scope);
  const analysis = subject && isAboutFit(subject, field.path) ? analyse(subject.object, scope) : undefined;
  return analysis ? fixesFor(analysis, scope) : [];
}

export const fitProviders: readonly Provider[] = [
  { lenses: planLenses, fixes: changesThatPack },
  { hover: fitHover, lenses: fitLenses, fixes: changesThatFit },
];
