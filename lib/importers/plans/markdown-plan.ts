import { stepTitlesOf } from './step-titles.ts';

/** Real plans are a few thousand characters. Parsed Markdown takes hundreds of times its size in memory. */
const PLAN_LENGTH = 200_000;
export const PLAN_TOO_LONG = `Its plan is longer than the limit of ${PLAN_LENGTH.toLocaleString('en')} characters, and is kept only as a message.`;

/** Undefined if the plan is too long to parse. */
export function stepsOfMarkdown(markdown: string, agents: readonly string[]): { title: string }[] | undefined {
  return markdown.length > PLAN_LENGTH ? undefined : stepTitlesOf(markdown, agents).map((title) => ({ title }));
}
