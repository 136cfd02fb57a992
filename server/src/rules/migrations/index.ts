import type { Rule } from '../rule';
import { deprecatedApiVersion } from './deprecatedApiVersion';
import { deviceValueShape } from './deviceValueShape';
import { devicesWithCounters } from './devicesWithCounters';
import { laterApiVersion } from './laterApiVersion';
import { namespaceOptions } from './namespaceOptions';
import { oldDraShape } from './oldDraShape';
import { oldShape } from './oldShape';
import { oldWorkloadRef } from './oldWorkloadRef';
import { removedApiReference } from './removedApiReference';
import { removedApiVersion } from './removedApiVersion';
import { removedDraField } from './removedDraField';
import { removedField } from './removedField';
import { renamedMetric } from './renamedMetric';
import { timeZoneInSchedule } from './timeZoneInSchedule';
import { workloadShape } from './workloadShape';

/** A mistake inside a field comes before one that covers the field. */
export const migrationRules: readonly Rule[] = [
  removedApiVersion,
  laterApiVersion,
  deviceValueShape,
  deprecatedApiVersion,
  oldDraShape,
  removedDraField,
  devicesWithCounters,
  workloadShape,
  oldWorkloadRef,
  namespaceOptions,
  oldShape,
  removedField,
  timeZoneInSchedule,
  removedApiReference,
  renamedMetric,
];
