import { expect, test } from 'vitest';
import { nanosecondsOf, timeSchema } from './time.ts';

test.each([
  ['1970-01-01T00:00:01Z', 1_000_000_000n],
  ['1970-01-01t00:00:01.5z', 1_500_000_000n],
  ['1970-01-01 01:00:00.000000001+01:00', 1n],
  ['1970-01-01T00:00:00.1234567899Z', 123_456_789n],
  ['1969-12-31T23:59:59.9999Z', -100_000n],
  ['1969-12-31T23:59:60.5Z', -1n],
])('%s is valid, and is read to the nanosecond', (time, nanoseconds) => {
  expect([timeSchema.safeParse(time).success, nanosecondsOf(time)]).toEqual([true, nanoseconds]);
});

test.each([
  '2027-01-02',
  '2027-01-02T09:30:00',
  '2027-02-30T00:00:00Z',
  '2027-01-02T24:00:00Z',
  '2027-01-02T09:30:00+25:00',
])('%s is not', (time) => {
  expect(timeSchema.safeParse(time).success).toBe(false);
});
