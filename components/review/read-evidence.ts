import { heldSource } from '@/lib/protocol/evidence-source.ts';
import type { Evidence } from '@/lib/protocol/fields.ts';

/** An event as a reviewer has it at hand: a link from its timeline, or its id in the request's own task. */
function eventSource(text: string, ownTask = ''): string {
  const [, task, search] = /\/p\/[^/]+\/tasks\/([^/?]+)\?([^#]+)/.exec(text) ?? [];
  const id = new URLSearchParams(search).get('event');
  return id
    ? `hearsay:event/${task}/${encodeURIComponent(id)}`
    : heldSource({ kind: 'event', task: ownTask, id: text });
}

/** Reads `EvidenceFields`, leaving out empty items. One with only an excerpt is kept, so that the server names what it lacks. */
export function readEvidence(form: FormData, task?: string): Evidence[] {
  const [kinds = [], sources = [], excerpts = []] = ['kind', 'source', 'excerpt'].map((field) =>
    form.getAll(`evidence-${field}`).map((value) => String(value).trim()),
  );
  return sources
    .map((source, item) => ({
      source: source && kinds[item] === 'event' ? eventSource(source, task) : source,
      excerpt: excerpts[item] || undefined,
    }))
    .filter(({ source, excerpt }) => source || excerpt);
}
