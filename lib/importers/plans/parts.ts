import type { OutlineNode } from './outline.ts';

/** What a node is to the plan: the start of one, an account of the last failure, advice on the side, or work to do. */
export type Part = 'plan' | 'explanation' | 'aside' | 'work';

/** "Step 2:", "Task 1 -" or "3." at the start of a text. */
export const NUMBERING = /^(?:(?:step|task|phase|stage|part) \d{1,3}(?: ?[:.)–—-] ?|$)|\d{1,3}[.)] )/i;

const NEW_PLAN = /^plan\b|\b(?:new|revised|updated|improved|adjusted) (?:[\w-]+ )?(?:plan|approach|strategy)\b/i;
const LEAD_IN = /\bhere(?:['’]s| is| are)\b.*\b(?:plan|steps)\b|\b(?:following|these) (?:plan|steps)\b/i;
const EXPLANATION =
  /\b(?:root causes?|went wrong|fail(?:ed|ures?)|explanation|issues?|problems?|challenges|lessons|previous)\b/i;
const ASIDE =
  /\b(?:notes?|hints?|tips?|contingenc(?:y|ies)|fallback|backup|avoid(?:ing)?|mistakes|instructions for|objectives?|goals?|considerations|facts|assumptions|team (?:composition|members|roles)|expected|conclusion)\b|^summary\b/i;
const PLAN = /\b(?:plan|steps|step-by-step|approach|execution)\b/i;

// In a list, "Plan the route" and "Note down the price" are work, so only a label that says nothing else counts.
const PLAN_LABEL = /^(?:(?:the|new|revised|updated|detailed|action|next) ){0,3}(?:plan|steps)(?: (?:to|for|of) .*)?$/i;
const EXPLANATION_LABEL =
  /^(?:the )?(?:root causes?(?: analysis| of .*)?|what went wrong.*|(?:analysis|explanation|cause) of (?:the )?(?:failure|what).*|failure(?: analysis)?|explanation|issues?|problems?)$/i;
const ASIDE_LABEL = /^(?:notes?|hints?|tips?|objective|goal|reason|rationale)$/i;

/** Enough for any heading or lead-in, and a bound on the work that a hostile one can cause. */
const LABEL_LENGTH = 300;

export function partOf({ kind, text, children }: OutlineNode): Part {
  if (kind === 'section') return partOfHeading(text, children);
  const label = text.slice(0, LABEL_LENGTH).split(':')[0] ?? '';
  if (children.length > 0 && PLAN_LABEL.test(label)) return 'plan';
  if (EXPLANATION_LABEL.test(label)) return 'explanation';
  return ASIDE_LABEL.test(label) ? 'aside' : 'work';
}

function partOfHeading(text: string, children: OutlineNode[]): Part {
  const unnumbered = text.replace(NUMBERING, '');
  // "Step 2: Note the issues" is work, and "2. New plan" is not.
  if (unnumbered !== text) return partOf({ kind: 'item', text: unnumbered, children });
  // Of a paragraph that leads into a list, only the last sentence is about the list.
  const heading =
    text
      .slice(-LABEL_LENGTH)
      .split(/[.!?] /)
      .at(-1) ?? '';
  if (NEW_PLAN.test(heading) || LEAD_IN.test(heading)) return 'plan';
  if (EXPLANATION.test(heading)) return 'explanation';
  if (ASIDE.test(heading)) return 'aside';
  return PLAN.test(heading) ? 'plan' : 'work';
}

/** Drops a "New plan:" that opens a line of prose. */
export function withoutPlanLabel(text: string): string {
  const colon = text.slice(0, LABEL_LENGTH).indexOf(': ');
  return colon !== -1 && PLAN_LABEL.test(text.slice(0, colon)) ? text.slice(colon + 2) : text;
}

/** Whether a sentence of prose explains a failure or chats, and so gives no work. */
export function isCommentary(sentence: string): boolean {
  return /\b(?:root cause|went wrong|(?:previous|last) (?:run|attempts?|plan))\b|^(?:sure|certainly|okay)\b|^here(?:['’]s| is)\b|\?$/i.test(
    sentence,
  );
}
