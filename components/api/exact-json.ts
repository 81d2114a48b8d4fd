type ExactJson = typeof JSON & { rawJSON?: (source: string) => unknown };

/** A quick test, which may be wrong only in saying yes. */
export function mayHoldLargeInteger(json: string): boolean {
  return /[:,[\s-](\d{16}|[\d.]+e\+)/.test(json);
}

/**
 * Parses JSON so that `JSON.stringify` gives back integers beyond 2^53 digit for digit.
 * An engine without source access rounds them.
 */
export function parseExactJson(text: string): unknown {
  const { rawJSON } = JSON as ExactJson;
  if (!rawJSON || !mayHoldLargeInteger(text)) return JSON.parse(text);
  return JSON.parse(text, (_key: string, value: unknown, context?: { source?: string }) => {
    const source = context?.source ?? '';
    return /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? rawJSON(source) : value;
  });
}
