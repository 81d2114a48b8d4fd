// Attributes hold JSON as structure, as a string, or as a string of a string.
import { parseStoredJson } from '../../protocol/json-value.ts';

const MOST_ENCODINGS = 3;

/** The value that a string of JSON spells, or else the value itself. */
export function decoded(value: unknown): unknown {
  let result = value;
  for (let turn = 0; turn < MOST_ENCODINGS && typeof result === 'string' && /^\s*["[{]/.test(result); turn++) {
    try {
      result = parseStoredJson(result);
    } catch {
      break;
    }
  }
  return result;
}
