import { z } from 'zod';
import { parseInput } from '../../protocol/errors.ts';
import { isJsonObject } from '../../protocol/fields.ts';
import { LIMITS } from '../../protocol/limits.ts';

const logSchema = z.object({
  history: z
    .array(z.object({ role: z.string().trim().min(1, 'must not be empty').max(LIMITS.idLength), content: z.string() }))
    .refine(
      (history) => history.some(isOrchestratorEntry),
      'has no entry from an orchestrator, so it is not a Magentic-One log',
    ),
});

export type HistoryEntry = { role: string; content: string };

/** `Orchestrator (-> WebSurfer)` has an addressee, `Orchestrator (thought)` a note, and `WebSurfer` neither. */
export type Role = { speaker: string; addressee?: string; note?: string };

export function parseRole(role: string): Role {
  const [, speaker, note] = /^([^(]+) \((.+)\)$/.exec(role) ?? [];
  if (!speaker || !note) return { speaker: role };
  return note.startsWith('->') ? { speaker, addressee: note.slice(2).trim() } : { speaker, note };
}

export function isOrchestratorEntry(entry: unknown): boolean {
  if (!isJsonObject(entry) || typeof entry.role !== 'string') return false;
  const { addressee, note } = parseRole(entry.role);
  return addressee !== undefined || note === 'thought';
}

export const parseHistory = (log: unknown): HistoryEntry[] => parseInput(logSchema, log).history;
