// For tests of the proofs, and of whatever must leave them standing.
import { expect, vi } from 'vitest';
import type { CheckResult } from '../../protocol/integrity.ts';
import { SERVER } from '../../services/settings.ts';
import type { Database } from '../../store/database/open.ts';
import { recordErasure } from '../../store/proof/erasure.ts';
import { inTransaction } from '../../store/sql.ts';
import { readTasks, type TaskRow } from '../../store/tasks.ts';
import { withdrawEvents } from '../../store/withdraw.ts';
import { asInsider } from './insider.ts';
import { type Client, note, ORIGIN, REVIEW, taskEvent } from './scratch-api.ts';

export const PROJECT = 1;

/** Runs a full check as the page does, and waits for it. */
export async function check(client: Client): Promise<CheckResult> {
  await client.ok('POST', 'integrity/checks');
  return vi.waitUntil(
    async () => {
      const { running, lastCheck } = await client.ok('GET', 'integrity');
      return !running && lastCheck;
    },
    { timeout: 100_000, interval: 100 },
  );
}

export async function exportOf(client: Client, query = ''): Promise<Buffer> {
  const request = new Request(`${ORIGIN}/api/v1/integrity/exports?${query}`, {
    method: 'POST',
    headers: client.headers,
  });
  const response = await client.api().fetch(request);
  const bytes = Buffer.from(await response.arrayBuffer());
  expect(response.status, bytes.toString('utf8', 0, 500)).toBe(200);
  return bytes;
}

/** Erases one event on the record, and leaves `body` in its place. The derived tables stay as they are. */
export function eraseEvent(database: Database, task: string, id: string, body: Buffer | null = null): Promise<void> {
  return asInsider(database, async (sql) => {
    const where = 'WHERE project_id = $1 AND task = $2 AND id = $3';
    const { rows } = await sql.query(`SELECT seq, decision FROM events ${where}`, [PROJECT, task, id]);
    await recordErasure(sql, PROJECT, SERVER, { task, remains: [{ ...rows[0], body }] });
    await sql.query(`UPDATE events SET salt = NULL, body = $4 ${where}`, [PROJECT, task, id, body]);
  });
}

/** Withdraws one event, as later spans would, and leaves its task in the backlog. */
export function withdrawEvent({ pool }: Database, task: string, id: string): Promise<void> {
  return inTransaction(pool, async (sql) => {
    const stored = (await readTasks(sql, PROJECT, [task], { lock: true })).get(task) as TaskRow;
    const { head, events, backlog } = (await withdrawEvents(sql, PROJECT, new Map([[stored, [id]]]))).get(
      stored.id,
    ) as TaskRow;
    await sql.query(
      'UPDATE tasks SET head = $1, events = $2, backlog = $3, version = version + 1, unsequenced = true WHERE id = $4',
      [head, events, backlog, task],
    );
  });
}

/** Every kind of entry, in the tasks `guarded`, `observed` and `odd`, whose entries interleave in the log. */
export async function fillLog(admin: Client, database: Database): Promise<void> {
  const at = (second: number): object => ({ at: `2027-01-02T09:00:0${second}Z` });
  const guarded = await admin.openTask('guarded');
  await admin.ok('POST', 'events', [
    taskEvent('observed'),
    note('observed', 'm2', at(2)),
    note('observed', 'm3', at(3)),
  ]);
  await admin.ok('GET', 'integrity/checkpoint');
  const request = await guarded.exhaust();
  const withheld = await guarded.claimOutage();
  await admin.ok('POST', `requests/${request.id}/reopen`, { ...REVIEW, event: withheld.id });
  await admin.ok('POST', 'events', [note('observed', 'm1', at(1))]);
  await admin.ok('GET', 'integrity/checkpoint');
  await withdrawEvent(database, 'observed', 'm3');
  const odd = [
    JSON.stringify(note('odd', 'pretty', { text: 'Two\nlines \u2028 ü' }), null, 2).replaceAll('\n', '\r\n'),
    JSON.stringify(note('odd', 'a"\\\0\ud800', { text: '\0\ud800 "},"proof":[]}' })),
    '{"type": "tool_call", "id": "big", "task": "odd", "by": "worker", "tool": "pay", "args": {"to": 1, "to": 90071992547409931}}',
  ];
  expect(await admin.ok('POST', 'events', `[${odd}]`)).toMatchObject({ stored: 3 });
  await guarded.send({ type: 'plan', by: 'planner', steps: [] });
  await admin.ok('GET', 'tasks/observed');
  await admin.ok('GET', 'integrity/checkpoint');
}
