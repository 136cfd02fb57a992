import { UsageError, type Options } from './options';

export function fitCommand(_options: Options): Promise<number> {
  return Promise.reject(new UsageError('This build has no `kubefit fit`.'));
}
