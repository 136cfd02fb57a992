import { fixesFor } from '../../rules/fit/fixes';
import type { Fix } from '../../rules/rule';
import { isFailure, judge } from '../../workspace/fit/judgement';
import { subjectOf } from '../../workspace/fit/subjects';
import type { Cursor, Provider } from '../provider';
import { fitHover, isAboutFit } from './hover';
import { fitLenses } from './lenses';

/** Where a misfit is a warning, the same changes come with that. */
function changesThatFit({ object, field, scope }: Cursor): Fix[] {
  const subject = object && subjectOf(object, scope);
  const judgement = subject && isAboutFit(subject, field.path) ? judge(subject.object, scope) : undefined;
  return judgement && !isFailure(judgement) ? fixesFor(judgement, scope) : [];
}

export const fitProviders: readonly Provider[] = [{ hover: fitHover, lenses: fitLenses, refactorings: changesThatFit }];
