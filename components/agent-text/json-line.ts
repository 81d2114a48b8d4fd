/** JSON on one line, with spaces at which it can wrap. A string's own line breaks are escaped, so they stay. */
export function jsonLine(value: unknown): string {
  return JSON.stringify(value, null, 1).replace(/\n */g, ' ');
}
