import type { KubeObject } from '../../../manifest/objects';
import type { Rewrite } from '../rewrite';

/** Changes an object's shape to that of its successor. A patch gets no fields that it did not have. */
export type Convert = (rewrite: Rewrite, object: KubeObject, isPatch: boolean) => void;
