export type Query = Record<string, string | number | null | undefined>;

/** The path of a route under `/api/v1`. Each segment is escaped, and empty parameters are left out. */
export function apiPath(segments: string[], query: Query = {}): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value) search.set(name, String(value));
  // An agent may choose an id with a lone surrogate, on which encodeURIComponent throws.
  const path = segments.map((segment) => encodeURIComponent(segment.toWellFormed())).join('/');
  return `/api/v1/${path}${search.size > 0 ? `?${search}` : ''}`;
}
