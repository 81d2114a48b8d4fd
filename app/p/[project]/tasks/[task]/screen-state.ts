import { type inferParserType, parseAsString, parseAsStringLiteral } from 'nuqs';

export const screenParsers = {
  event: parseAsString,
  step: parseAsString,
  /** `plan` is for screens too narrow to keep the plan beside the timeline. */
  view: parseAsStringLiteral(['timeline', 'changes', 'loops', 'plan']).withDefault('timeline'),
  show: parseAsStringLiteral(['all', 'no-notes', 'flagged', 'chain']).withDefault('all'),
};

export type ScreenState = inferParserType<typeof screenParsers>;
