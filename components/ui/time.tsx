'use client';

import type { ReactNode } from 'react';
import { useHydrated } from './use-hydrated.ts';

const CLOCK: Intl.DateTimeFormatOptions = { hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23' };
const clock = new Intl.DateTimeFormat(undefined, CLOCK);
const full = new Intl.DateTimeFormat(undefined, {
  ...CLOCK,
  year: 'numeric',
  month: 'short',
  day: 'numeric',
  timeZoneName: 'short',
});
const minute = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short', hourCycle: 'h23' });
const relative = new Intl.RelativeTimeFormat('en', { style: 'narrow' });

const UNITS = [
  ['year', 31_536_000_000],
  ['month', 2_592_000_000],
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const;

function ago(date: Date): string {
  const offset = date.getTime() - Date.now();
  const unit = UNITS.find(([, length]) => Math.abs(offset) >= length);
  return unit ? relative.format(Math.trunc(offset / unit[1]), unit[0]) : 'just now';
}

const FORMATS = { clock: clock.format, full: full.format, minute: minute.format, ago };

/** A time in the viewer's zone, with UTC on hover. The server does not know the zone, so it renders UTC. */
export function Time({ at, format = 'full' }: { at: string; format?: keyof typeof FORMATS }): ReactNode {
  const hydrated = useHydrated();
  const date = new Date(at);
  if (Number.isNaN(date.getTime())) return at;
  const utc = date.toISOString();
  const serverText = format === 'clock' ? utc.slice(11, 19) : utc.slice(0, 10);
  // An age needs no zone, but may have grown by a minute since the server wrote it.
  const isAge = format === 'ago';
  return (
    <time
      dateTime={utc}
      suppressHydrationWarning={isAge}
      title={hydrated ? `${full.format(date)}\n${utc}` : utc}
      className="whitespace-nowrap tabular-nums"
    >
      {hydrated || isAge ? FORMATS[format](date) : serverText}
    </time>
  );
}
