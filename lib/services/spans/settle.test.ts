import { JsonTraceSerializer } from '@opentelemetry/otlp-transformer';
import { expect, test, vi } from 'vitest';
import { recordAgentRun } from '../../api/testing/agent-run.ts';
import { setUpScratchApi } from '../../api/testing/scratch-api.ts';
import { log } from '../../telemetry/log.ts';

const { admin, database } = setUpScratchApi();
const soon = (check) => vi.waitFor(check, { timeout: 20_000, interval: 200 });

test('a trace whose events cannot be written holds up no other, is shown, and is mapped once they can be', async () => {
  vi.spyOn(log, 'error').mockImplementation(() => {});
  const { pool } = database();
  await pool.query("ALTER TABLE events ADD CONSTRAINT closed CHECK (task <> 'stuck')");
  const stuck = recordAgentRun({ session: 'stuck' });
  const body = JsonTraceSerializer.serializeRequest([...stuck, ...recordAgentRun({ session: 'sound' })]);
  await admin.ok('POST', '/v1/traces', body, { 'content-type': 'application/json' });

  await soon(() => admin.ok('GET', 'tasks/sound'));
  await soon(async () =>
    expect((await admin.call('GET', 'ingestion/faults')).text).toContain(`trace ${stuck[0].spanContext().traceId}`),
  );
  await pool.query('ALTER TABLE events DROP CONSTRAINT closed');
  await soon(() => admin.ok('GET', 'tasks/stuck'));
});
