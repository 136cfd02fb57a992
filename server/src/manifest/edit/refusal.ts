/** Thrown inside the planner. Its message completes "No fix is offered, because ...". */
export class Refusal extends Error {}

export const SHARED = 'the text is shared through a YAML alias or merge key';
export const TEMPLATED = 'a template decides part of the text that would change';
export const UNUSUAL = 'the text is laid out in a way that cannot be rewritten safely';
