import { passagesWith, type Stretch } from '@/lib/guard/text/passages.ts';
import { TermTable } from '@/lib/guard/text/term-table.ts';
import { termsOf } from '@/lib/guard/text/terms.ts';
import { type Subject, tieMeter } from '@/lib/guard/text/ties.ts';

const MOST_READ = 500_000;

/** The places of the wanted terms in a text, in order. Those that touch, as pairs of characters do, are joined. */
export function marksIn(text: string, wanted: Iterable<number>): Stretch[] {
  const marks: Stretch[] = [];
  for (const { start, end } of passagesWith(new TermTable(wanted), text, MOST_READ).flatMap(({ hits }) => hits)) {
    const last = marks.at(-1);
    if (last && (start <= last.end || text.slice(last.end, start) === ' ')) last.end = end;
    else marks.push({ start, end });
  }
  return marks;
}

/** The words that tie a message to a change, and the passage in which they tie it most, as the guard finds them. */
export function highlightsOf(text: string, subjects: Subject[], goal: string): { marks: Stretch[]; passage?: Stretch } {
  const tiesTo = tieMeter([text], subjects, goal, MOST_READ);
  const [best] = subjects
    .flatMap((_, index) => tiesTo(index).get(0) ?? [])
    .sort((one, other) => other.strength - one.strength);
  const wanted = subjects.flatMap(({ text: words, former = '' }) => [...termsOf(words), ...termsOf(former)]);
  return { marks: marksIn(text, wanted), passage: best?.passage };
}
