// Times as logs and spreadsheets spell them. `Date.parse` is no use here: it guesses, and reads them in the local zone.
import type { DateOrder } from '../protocol/date-order.ts';
import { millisecondsOf, timeSchema } from '../protocol/time.ts';

/** `at` is in UTC, exact to the nanosecond, and the same for every spelling of an instant. */
export type Time = { at: string; isZoneless: boolean };

export const ZONELESS_NOTE = 'Times without a zone were read as UTC.';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /;
const CLOCK =
  /(?:t|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?(?:([ap])\.?m\.?)? ?(z|utc|gmt)?(?:([+-]\d\d)(?::?(\d\d))?)?$/;
const YEAR_FIRST = /^(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)$/;
const DATES = [
  YEAR_FIRST,
  /^(?<day>\d\d?)\. ?(?<month>\d\d?)\. ?(?<year>\d{4}|\d\d)$/,
  /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[ -](?<month>[a-z]{3,})\.?,?[ -](?<year>\d{4}|\d\d)$/,
  /^(?<month>[a-z]{3,})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})$/,
];
const EITHER_ORDER = /^(\d\d?)(?:\/(\d\d?)\/(\d{4}|\d\d)|-(\d\d?)-(\d{4}))$/;

const two = (value: string | number = 0): string => String(value).padStart(2, '0');

function inUtc(wholeSecondMs: number, fraction: string): string {
  const digits = fraction.slice(0, 9).replace(/0+$/, '');
  return `${new Date(wholeSecondMs).toISOString().slice(0, 19)}${digits && `.${digits}`}Z`;
}

/** Seconds, milliseconds, microseconds or nanoseconds, from 2001 to 2286. */
function fromEpoch(text: string): Time | undefined {
  const [, seconds, below, fraction = ''] = /^(\d{10})((?:\d{3}){0,3})(?:[.,](\d+))?$/.exec(text) ?? [];
  if (!seconds) return undefined;
  return { at: inUtc(Number(seconds) * 1000, `${below}${fraction}`), isZoneless: false };
}

function dateOf(text: string, order: DateOrder): string | undefined {
  const [first, second, last] = EITHER_ORDER.exec(text)?.slice(1).filter(Boolean) ?? [];
  const either =
    order === 'day-first' ? { day: first, month: second, year: last } : { day: second, month: first, year: last };
  const { year, month, day } = DATES.map((pattern) => pattern.exec(text)?.groups).find(Boolean) ?? either;
  if (!year || !month) return undefined;
  const number = Number(month) || MONTHS.findIndex((name) => name.startsWith(month)) + 1;
  return `${year.padStart(4, '20')}-${two(number)}-${two(day)}`;
}

/** Undefined for what is not a time. `order` counts only for a date that could be read both ways. */
export function readTime(written: string, order: DateOrder): Time | undefined {
  if (written.length > 100) return undefined;
  const text = written.trim().toLowerCase().replace(/\s+/g, ' ').replace(WEEKDAY, '');
  const clock = CLOCK.exec(text);
  const date = dateOf(text.slice(0, clock?.index), order);
  if (!date) return fromEpoch(text);
  const [, hour = 0, minute, second, fraction = '', half, utc, zoneHours, zoneMinutes] = clock ?? [];
  if (half && Number(hour) > 12) return undefined;
  const hours = half ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : hour;
  const local = `${date}T${two(hours)}:${two(minute)}:${two(second)}${zoneHours ?? '+00'}:${two(zoneMinutes)}`;
  if (!timeSchema.safeParse(local).success) return undefined;
  return { at: inUtc(millisecondsOf(local), fraction), isZoneless: !utc && !zoneHours };
}

/** The only order in which a time can be read, `either` if the two differ, and undefined if it makes no difference. */
export function dateOrderOf(written: string): DateOrder | 'either' | undefined {
  if (!/^\D*\d\d?[/-]\d/.test(written)) return undefined;
  const [dayFirst, monthFirst] = [readTime(written, 'day-first')?.at, readTime(written, 'month-first')?.at];
  if (dayFirst === monthFirst) return undefined;
  return dayFirst && monthFirst ? 'either' : dayFirst ? 'day-first' : 'month-first';
}
