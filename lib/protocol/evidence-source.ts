// Evidence that Hearsay itself holds is cited by a `hearsay:` source. It loads no schema, so a page can import it.

/** `id` is an event's id, or a file's SHA-256. */
export type HeldEvidence = { kind: 'event' | 'file'; task: string; id: string };

export const EVIDENCE_FILE_BYTES = 10 * 1024 * 1024;

export function isHeldSource(source: string): boolean {
  return /^\s*hearsay:/i.test(source);
}

export function heldSource({ kind, task, id }: HeldEvidence): string {
  return `hearsay:${kind}/${encodeURIComponent(task)}/${encodeURIComponent(id.toWellFormed())}`;
}

/** Undefined for any other source: a link, or a note. */
export function parseHeldSource(source: string): HeldEvidence | undefined {
  const [, kind, task = '', id = ''] = /^hearsay:(event|file)\/([^/]+)\/([^/]+)$/.exec(source) ?? [];
  if (kind !== 'event' && kind !== 'file') return undefined;
  try {
    return { kind, task: decodeURIComponent(task), id: decodeURIComponent(id) };
  } catch {
    return undefined;
  }
}

/** A name that cannot leave its folder, or hide its extension behind a change of direction. */
export function safeFileName(name: string): string {
  return name.replace(/[\p{C}/\\]/gu, '_') || 'evidence';
}
