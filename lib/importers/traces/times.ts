import { nanosecondsOf } from '../../protocol/time.ts';
import { dateOrderOf, readTime } from '../times.ts';
import { digitsIn } from './fields.ts';
import { BadSpan } from './trace-format.ts';

/** Each unit, as the number of decimal places down to a nanosecond. */
export const UNIT = { seconds: 9, milliseconds: 6, microseconds: 3, nanoseconds: 0 } as const;
type Unit = (typeof UNIT)[keyof typeof UNIT];

const DECIMAL = /^(\d{1,20})(?:\.(\d{1,20}))?(?:[eE]\+?(\d{1,2}))?$/;

function inRange(time: bigint, name: string): bigint {
  if (time < 0n || time >= 2n ** 64n) throw new BadSpan(`its ${name} is out of range`);
  return time;
}

/** A count of `unit`, in nanoseconds. It never passes through a double. */
export function countOf(value: unknown, unit: Unit, name: string): bigint {
  const [, whole, fraction = '', exponent = 0] = DECIMAL.exec(digitsIn(value) ?? '') ?? [];
  if (whole === undefined) throw new BadSpan(`its ${name} is not a number of zero or more`);
  const places = unit + Number(exponent);
  return inRange(BigInt(whole + fraction.padEnd(places, '0').slice(0, places)), name);
}

/** Since 1973, a count from the epoch has had a different number of digits in each unit. */
function unitOf(count: number): Unit {
  if (count < 1e11) return UNIT.seconds;
  if (count < 1e14) return UNIT.milliseconds;
  return count < 1e17 ? UNIT.microseconds : UNIT.nanoseconds;
}

/** A written time, which is in UTC unless it gives a zone; `[seconds, nanoseconds]`; or a count from the epoch. */
export function instantOf(value: unknown, name: string): bigint {
  if (value === undefined || value === null) throw new BadSpan(`it has no ${name}`);
  if (Array.isArray(value))
    return inRange(countOf(value[0], UNIT.seconds, name) + countOf(value[1], UNIT.nanoseconds, name), name);
  const text = digitsIn(value)?.slice(0, 64).trim() ?? '';
  if (DECIMAL.test(text)) return countOf(text, unitOf(Number(text)), name);
  const order = dateOrderOf(text) ?? 'day-first';
  if (order === 'either') throw new BadSpan(`its ${name}, ${text}, could have the day or the month first`);
  const time = readTime(text, order);
  if (!time) throw new BadSpan(`its ${name} is neither a date and time nor a count from the epoch`);
  return inRange(nanosecondsOf(time.at), name);
}
