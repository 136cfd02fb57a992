import { upgrades } from '../upgrades/suite';
import { cel } from './cel';
import { fit } from './fit';
import { podSecurity } from './podSecurity';
import { scheduling } from './scheduling';
import type { Topic } from './topic';
import { validation } from './validation';

export const TOPICS: Record<string, Topic<unknown>> = {
  validation,
  cel,
  fit,
  scheduling,
  podsecurity: podSecurity,
  upgrades,
};
