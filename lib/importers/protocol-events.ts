import { sentEventSchema } from '../protocol/events.ts';
import { isJsonObject } from '../protocol/fields.ts';
import type { Importer } from './importer.ts';

const TYPES = new Set<unknown>(sentEventSchema.options.map((schema) => schema.shape.type.value));

/** Loose, so that a faulty event gets an error about its field. `type: "message"` alone is not enough: other formats have it. */
function looksLikeEvent(value: unknown): boolean {
  if (!isJsonObject(value)) return false;
  if ('type' in value && 'task' in value) return true;
  return TYPES.has(value.type) && ['from', 'by', 'planner'].some((field) => field in value);
}

export const protocolEvents: Importer = {
  format: 'hearsay-events',
  description: 'Hearsay events (JSON Lines, a JSON array or one object)',
  recognises: ({ sample }) => sample.some(looksLikeEvent),
  read: ({ values }) => values,
};
