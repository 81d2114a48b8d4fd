// How the command and the pages both put an import's figures.
import type { ImportReport } from './imports.ts';

const whole = (count: number): string => count.toLocaleString('en');

export function formatBytes(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${(bytes / 1024 ** power).toFixed(power && 1)} ${['B', 'KiB', 'MiB', 'GiB'][power]}`;
}

export function describeProgress({ bytes, size, events, spans }: ImportReport): string {
  return `${formatBytes(bytes)}${size ? ` of ${formatBytes(size)}` : ''}, ${whole(events + spans)} ${spans > 0 ? 'spans' : 'events'}`;
}

export function describeOutcome({ spans, stored, duplicates, skippedCount }: ImportReport): string {
  return [
    `${whole(stored)} ${spans > 0 ? 'span' : 'event'}${stored === 1 ? '' : 's'} stored`,
    ...(duplicates > 0 ? [`${whole(duplicates)} already there`] : []),
    ...(skippedCount > 0 ? [`${whole(skippedCount)} skipped`] : []),
  ].join(', ');
}
