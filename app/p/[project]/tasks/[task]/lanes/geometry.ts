import type { CSSProperties } from 'react';
import { isNote } from '@/components/events/entry.ts';
import type { Entry } from '@/lib/protocol/views.ts';

export const HEADER_HEIGHT = 44;

/** Narrower lanes could not hold a name, so with more agents the timeline scrolls sideways. */
export const LEAST_LANE_WIDTH = 72;

/** Fixed, so that the place of any row is known without rendering those above it. */
export function rowHeight(entry: Entry | undefined): number {
  if (entry?.event.type !== 'message') return 34;
  return isNote(entry) ? 24 : 50;
}

/** A few lanes keep to the left, which leaves their labels the rest of the width. */
export function laneShare(laneCount: number): number {
  return 1 / Math.max(laneCount, 5);
}

/** A lane's lifeline, as a share of the width of all lanes. */
export function centreOf(lane: number, laneCount: number): number {
  return (lane + 0.5) * laneShare(laneCount);
}

/** Positions a box between two shares of the width. */
export function between(start: number, end: number): CSSProperties {
  return { left: `${start * 100}%`, right: `${(1 - end) * 100}%` };
}

/** A label runs rightwards from its event, unless that leaves it too little room. */
export function runsLeftwards(start: number): boolean {
  return start > 0.6;
}
