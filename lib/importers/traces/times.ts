import { nanosecondsOf, timeSchema } from '../../protocol/time.ts';
import { digitsIn } from './fields.ts';
import { BadSpan } from './trace-format.ts';

/** Each unit, as the number of decimal places down to a nanosecond. */
export const UNIT = { seconds: 9, milliseconds: 6, microseconds: 3, nanoseconds: 0 } as const;
type Unit = (typeof UNIT)[keyof typeof UNIT];

const DECIMAL = /^(\d{1,20})(?:\.(\d{1,20}))?(?:[eE]\+?(\d{1,2}))?$/;
const ZONE = /\s*(?:Z|UTC|([+-]\d\d):?(\d\d)?)$/i;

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

/** An ISO 8601 time, which is in UTC unless it gives a zone; `[seconds, nanoseconds]`; or a count from the epoch. */
export function instantOf(value: unknown, name: string): bigint {
  if (value === undefined || value === null) throw new BadSpan(`it has no ${name}`);
  if (Array.isArray(value))
    return inRange(countOf(value[0], UNIT.seconds, name) + countOf(value[1], UNIT.nanoseconds, name), name);
  const text = digitsIn(value)?.slice(0, 64).trim() ?? '';
  if (DECIMAL.test(text)) return countOf(text, unitOf(Number(text)), name);
  const [zone = '', hours = '+00', minutes = '00'] = ZONE.exec(text) ?? [];
  const time = `${text.slice(0, text.length - zone.length)}${hours}:${minutes}`;
  if (!timeSchema.safeParse(time).success)
    throw new BadSpan(`its ${name} is neither an ISO 8601 time nor a count from the epoch`);
  return inRange(nanosecondsOf(time), name);
}
