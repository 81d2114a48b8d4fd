import { expect, it, vi } from 'vitest';
import { Intake } from './intake.ts';

const SENDER = { project: { id: 1 }, actor: { name: 'exporter' } };
const written = (query) => query.mock.lastCall[1].map((rows) => JSON.parse(rows));

it('keeps what it could not write for the next time', async () => {
  const [intake, query] = [new Intake(), vi.fn().mockRejectedValueOnce(new Error('lost'))];
  const note = (index) =>
    intake.note(SENDER, {
      channel: 'otlp',
      stored: 2,
      refused: [{ where: `span ${index}`, reason: `Bad id "x${index}".` }],
    });
  note(1);
  await expect(intake.flush({ query } as never)).rejects.toThrow('lost');
  note(2);
  await intake.flush({ query } as never);
  const [arrivals, faults] = written(query);
  expect(arrivals.reduce((sum, { stored }) => sum + stored, 0)).toBe(4);
  expect(faults).toMatchObject([{ count: 2, place: 'span 2', reason: 'Bad id "x2".' }]);
});

it('holds only so many reasons, and counts the rest', async () => {
  const [intake, query] = [new Intake(), vi.fn()];
  const refused = Array.from({ length: 300 }, (_, index) => ({ where: '', reason: 'x'.repeat(index) }));
  intake.note(SENDER, { channel: 'events', refused });
  await intake.flush({ query } as never);
  const [, faults] = written(query);
  expect([faults.length, faults.at(-1).count]).toEqual([101, 200]);
});

it('names only so many sources of a channel, and sums the rest', async () => {
  const [intake, query] = [new Intake(), vi.fn()];
  for (let index = 0; index < 300; index++)
    intake.note(SENDER, { channel: 'import', source: `${index}.json`, stored: 1 });
  intake.note(SENDER, { channel: 'otlp', source: 'checkout', stored: 1 });
  await intake.flush({ query } as never);
  const sources = new Set(written(query)[0].map(({ source }) => source));
  expect([sources.size, sources.has('(other sources)'), sources.has('checkout')]).toEqual([202, true, true]);
});
