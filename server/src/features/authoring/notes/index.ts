import { CLAIM_NOTES } from './claims';
import { DEVICE_NOTES } from './devices';
import { GANG_NOTES } from './gangs';
import type { Note } from './note';
import { USER_NAMESPACE_NOTES } from './userNamespaces';

/** Our own text about a kind or a field, by its shape's id. It is shown in place of upstream's. */
export function noteFor(id: string): Note | undefined {
  return CLAIM_NOTES[id] ?? DEVICE_NOTES[id] ?? GANG_NOTES[id] ?? USER_NAMESPACE_NOTES[id];
}
