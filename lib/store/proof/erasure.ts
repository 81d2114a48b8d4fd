import { ENTRIES_AN_ERASURE, ERASURE, hashRemains } from '../../proof/erasure.ts';
import type { Actor } from '../../protocol/review.ts';
import { recordAdministration } from '../settings.ts';
import type { Sql } from '../sql.ts';

/** What an erasure leaves in the row of an event, a withdrawn event or a later decision, which has no body. */
export type Remains = { seq: number; body: Buffer | null; decision: string | null };

const KEEP_HASHES = `
  INSERT INTO erased_entries (project_id, task, seq, erased_by, decision_hash)
  SELECT $1, $2, wanted, (SELECT settings_version FROM projects WHERE id = $1), sha256(salt || convert_to(decision, 'UTF8'))
  FROM unnest($3::int4[]) AS wanted, LATERAL (
    ${['events', 'later_decisions', 'withdrawn_events']
      .map((table) => `SELECT salt, decision FROM ${table} WHERE project_id = $1 AND task = $2 AND seq = wanted`)
      .join(' UNION ALL ')} LIMIT 1
  ) AS found
  ON CONFLICT (project_id, task, seq) DO UPDATE SET erased_by = excluded.erased_by`;

/**
 * Puts an erasure on the record, and keeps what the leaves need. Call it under the task's lock, before the rows change.
 * The same transaction must then set each row's salt to null, and its body and decision to exactly these remains.
 */
export async function recordErasure(
  sql: Sql,
  projectId: number,
  actor: Actor,
  { task, remains, details }: { task: string; remains: Remains[]; details?: object },
): Promise<void> {
  for (let from = 0; from === 0 || from < remains.length; from += ENTRIES_AN_ERASURE) {
    const some = remains.slice(from, from + ENTRIES_AN_ERASURE);
    const entries = some.map(({ seq, body, decision }) => [
      seq,
      hashRemains({ event: body ?? undefined, decision: decision === null ? undefined : Buffer.from(decision) }),
    ]);
    await recordAdministration(sql, projectId, actor, { kind: ERASURE, name: task, value: { ...details, entries } });
    await sql.query(KEEP_HASHES, [projectId, task, some.map(({ seq }) => seq)]);
  }
}
