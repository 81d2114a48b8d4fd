import type { DateOrder } from '../../protocol/date-order.ts';
import { HearsayError } from '../../protocol/errors.ts';
import type { Skipped } from '../../protocol/span.ts';
import { dateOrderOf, readTime, ZONELESS_NOTE } from '../times.ts';
import type { Row } from './rows.ts';

/** Rows wait for a date that settles the order, but only so many. */
const ROWS_HELD = 100_000;

const quoted = ({ at = '', where }: Row): string => `${JSON.stringify(at.slice(0, 50))} (${where})`;

function ambiguity(row: Row): HearsayError {
  const fix = 'Set the "dates" option to day-first or month-first, or write dates as 2026-04-03.';
  return new HearsayError(
    'invalid_input',
    `The date ${quoted(row)} is ambiguous, and no other says whether the day comes first. ${fix}`,
  );
}

/** Rewrites each row's time as RFC 3339. Whether the day or the month comes first is settled once, for the whole column. */
export async function* withTimes(
  rows: AsyncIterable<Row | Skipped>,
  stated: DateOrder | undefined,
): AsyncGenerator<Row | Skipped | { note: string }> {
  let settled = stated && { order: stated, by: `the option ${stated}` };
  let isNoted = false;
  const held: Row[] = [];

  function* timed(row: Row): Generator<Row | Skipped | { note: string }> {
    if (!row.at) return yield row;
    const time = readTime(row.at, settled?.order ?? 'day-first');
    const reason = `${JSON.stringify(row.at.slice(0, 50))} is not a date and time. Write it as 2026-04-03T09:30:00Z.`;
    if (time?.isZoneless && !isNoted) yield { note: ZONELESS_NOTE };
    isNoted ||= time?.isZoneless ?? false;
    yield time ? { ...row, at: time.at } : { where: row.where, reason };
  }

  for await (const row of rows) {
    if ('reason' in row) {
      yield row;
      continue;
    }
    const order = dateOrderOf(row.at ?? '');
    if (order && order !== 'either') {
      if (!settled) yield { note: `Dates were read ${order}, since ${quoted(row)} can be read no other way.` };
      settled ??= { order, by: quoted(row) };
      if (settled.order !== order)
        throw new HearsayError(
          'invalid_input',
          `The date ${quoted(row)} is ${order}, which does not agree with ${settled.by}.`,
        );
    }
    held.push(row);
    if (settled || (held.length === 1 && order !== 'either')) for (const ready of held.splice(0)) yield* timed(ready);
    else if (held.length > ROWS_HELD) break;
  }
  if (held[0]) throw ambiguity(held[0]);
}
