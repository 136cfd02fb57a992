import type { Session } from './session';

export function registerFitRequests(_session: Session): void {}
