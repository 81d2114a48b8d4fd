import { expect, test } from 'vitest';
import { scratchServer } from '../cli/scratch-server.ts';
import { HttpClient } from './http.ts';
import { OUTAGE } from './testing/claims.ts';
import { openRelease, serverGuard } from './testing/guards.ts';

const guard = serverGuard(scratchServer);

test.each([
  ['confirmed', true],
  ['refuted', false],
])('an agent that waits on a pending claim learns that a reviewer has %s it', async (outcome, allowed) => {
  const { task } = await openRelease(guard);
  const pending = await task.receive(OUTAGE);
  expect(await pending.afterReview({ timeoutMs: 0 })).toBe(pending);

  const waiting = pending.afterReview({ pollMs: 10 });
  const finding = { message: pending.id, outcome, source: 'https://status.example/' };
  await new HttpClient(guard).call('POST', `/api/v1/requests/${pending.request.id}/verify`, finding);
  const received = await waiting;
  expect(received).toMatchObject({ id: pending.id, allowed, verification: outcome });
  expect(received.forModel.includes(OUTAGE.text)).toBe(allowed);
});
