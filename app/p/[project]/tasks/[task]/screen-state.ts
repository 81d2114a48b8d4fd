import { type inferParserType, parseAsString, parseAsStringLiteral } from 'nuqs';

export const screenParsers = {
  event: parseAsString,
  step: parseAsString,
  trace: parseAsString,
  span: parseAsString,
  /** `plan` is for screens too narrow to keep the plan beside the timeline. */
  view: parseAsStringLiteral(['timeline', 'changes', 'loops', 'spans', 'plan']),
  show: parseAsStringLiteral(['all', 'no-notes', 'flagged', 'chain']).withDefault('all'),
};

export type ScreenState = inferParserType<typeof screenParsers>;
export type View = NonNullable<ScreenState['view']>;
