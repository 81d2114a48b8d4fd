type ExactJson = typeof JSON & { rawJSON?: (source: string) => unknown };

/**
 * Parses JSON so that `JSON.stringify` gives back integers beyond 2^53 digit for digit.
 * An engine without source access rounds them.
 */
export function parseExactJson(text: string): unknown {
  const { rawJSON } = JSON as ExactJson;
  if (!rawJSON || !/[:,[\s-]\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key: string, value: unknown, context?: { source?: string }) => {
    const source = context?.source ?? '';
    return /^-?\d+$/.test(source) && !Number.isSafeInteger(value) ? rawJSON(source) : value;
  });
}
