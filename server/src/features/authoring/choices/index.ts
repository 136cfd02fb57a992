import type { Spot } from '../shapes';
import type { Shape } from '../shapes/shape';
import { firstOfEach, type Choice } from './choice';
import { CONFIG_KEYS, CONFIG_VALUES } from './config';
import { DEVICE_KEYS, DEVICE_VALUES } from './devices';
import { nameChoices, useAt } from './names';

/** The keys that we know for the map at the spot. */
export function keyChoices(shape: Shape, spot: Spot): Choice[] {
  return firstOfEach((DEVICE_KEYS[shape.id] ?? CONFIG_KEYS[shape.id])?.(spot) ?? []);
}

/** The values that the workspace, the drivers or the bundled data give for the field, beyond those of its schema. */
export function valueChoices(shape: Shape | undefined, spot: Spot): Choice[] {
  const use = useAt(spot);
  if (use) return firstOfEach(nameChoices(use, spot.scope));
  return firstOfEach((shape && (DEVICE_VALUES[shape.id] ?? CONFIG_VALUES[shape.id]))?.(spot) ?? []);
}
