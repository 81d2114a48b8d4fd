// Apart from the schemas, so that a page can use these without loading zod, which probes `eval`.

/** Each range's length and the width of its chart's bars, in minutes. */
export const RANGES = {
  hour: { length: 60, step: 1 },
  day: { length: 24 * 60, step: 60 },
  week: { length: 7 * 24 * 60, step: 180 },
} as const;
export type Range = keyof typeof RANGES;
