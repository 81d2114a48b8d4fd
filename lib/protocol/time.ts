import { z } from 'zod';

const isoTime = z.iso.datetime({ offset: true });

/** RFC 3339 also allows lower case, a space for the T, and a leap second, which counts as the last instant of its minute. */
function toIso(time: string): string {
  if (time[10] === 'T' && time[17] !== '6' && time.at(-1) !== 'z') return time;
  return time
    .toUpperCase()
    .replace(' ', 'T')
    .replace(/(T\d\d:\d\d):60(?:\.\d+)?/, '$1:59.999999999');
}

export const timeSchema = z
  .string()
  .refine(
    (time) => isoTime.safeParse(toIso(time)).success,
    'must be an RFC 3339 time with a zone, such as 2027-01-02T09:30:00Z',
  )
  .meta({ format: 'date-time' });

export function millisecondsOf(time: string): number {
  return Date.parse(toIso(time));
}

export function nanosecondsOf(time: string): bigint {
  const belowMillisecond = /\.\d{3}(\d{1,6})/.exec(toIso(time))?.[1] ?? '';
  return BigInt(millisecondsOf(time)) * 1_000_000n + BigInt(belowMillisecond.padEnd(6, '0'));
}
