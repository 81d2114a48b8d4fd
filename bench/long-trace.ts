import { randomBytes } from 'node:crypto';
import type { ScratchServer } from '../lib/cli/scratch-server.ts';

export const TRACED_TASK = 'traced';

const hex = (number: number, length: number): string => number.toString(16).padStart(length, '0');

/** One trace, in which each span has up to four children. */
export async function sendLongTrace(server: ScratchServer, length: number, task = TRACED_TASK): Promise<void> {
  const traceId = randomBytes(16).toString('hex');
  const start = BigInt(Date.now()) * 1_000_000n;
  const spans = Array.from({ length }, (_, index) => ({
    traceId,
    spanId: hex(index + 1, 16),
    parentSpanId: index > 0 ? hex(Math.ceil(index / 4), 16) : undefined,
    name: `step ${index}`,
    startTimeUnixNano: String(start + BigInt(index)),
    endTimeUnixNano: String(start + BigInt(2 * length - index)),
    attributes: [{ key: 'session.id', value: { stringValue: task } }],
  }));
  const answer = await server.call('POST', '/v1/traces', { resourceSpans: [{ scopeSpans: [{ spans }] }] });
  if (!answer.ok) throw new Error(`The trace was refused: ${await answer.text()}`);
}
