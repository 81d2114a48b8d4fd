// A plan entry is the orchestrator's briefing to its team: the request, the team, a fact sheet, and last the plan.

const HEADING = /^(?:Initial|New) plan:/;
const TEAM_MARKER = 'To answer this request we have assembled the following team:';
const FACTS_MARKER = 'Here is an initial fact sheet to consider:';
const PLAN_MARKER = 'Here is the plan to follow as best as possible:';

export const isPlanEntry = (text: string): boolean => HEADING.test(text);

export function planMarkdownOf(text: string): string {
  // The last one, since the request and the facts may quote the marker.
  const marker = text.lastIndexOf(PLAN_MARKER);
  return marker === -1 ? text.replace(HEADING, '') : text.slice(marker + PLAN_MARKER.length);
}

/** The workers on the team, whether or not they ever speak. */
export function teamOf(text: string): string[] {
  const start = text.indexOf(TEAM_MARKER);
  const end = text.indexOf(FACTS_MARKER, start);
  if (start === -1 || end === -1) return [];
  return text.slice(start, end).match(/^[\p{L}\p{N}_-]{1,100}(?=: )/gmu) ?? [];
}

/** The plan in a message, if it is such a briefing. AutoGen's own orchestrator sends one with no heading. */
export const briefedPlanOf = (text: string): string | undefined =>
  text.includes(TEAM_MARKER) && text.includes(PLAN_MARKER) ? planMarkdownOf(text) : undefined;
