import { sentEventSchema } from '../protocol/events.ts';
import { isJsonObject } from '../protocol/fields.ts';
import type { JsonImporter } from './importer.ts';

const TYPES = new Set<unknown>(sentEventSchema.options.map((schema) => schema.shape.type.value));

/** Loose, so that a faulty event gets an error about its field. `type: "message"` alone is not enough: other formats have it. */
function looksLikeEvent(value: unknown): boolean {
  if (!isJsonObject(value)) return false;
  if (typeof value.type === 'string' && typeof value.task === 'string' && !('messages' in value)) return true;
  return TYPES.has(value.type) && ['from', 'by', 'planner'].some((field) => field in value);
}

export const protocolEvents: JsonImporter = {
  format: 'hearsay-events',
  description: 'Hearsay events',
  recognises: (sample) => sample.some(looksLikeEvent),
  async *read(records, { principal, planner }) {
    if (principal || planner)
      yield { note: 'The principal and the planner were not applied: Hearsay events name their own.' };
    for await (const { where, bytes } of records) yield { where, event: bytes };
  },
};
