import { checkNesting } from '../protocol/json-value.ts';

const LARGEST_RECORDED = 64 * 1024;

/** A copy of what a tool or a verifier gave, or else why it is left out: it must not cost its event a place on the record. */
export function recordable(value: unknown): { value?: unknown; omitted?: string } {
  try {
    // In a list, it is as deep as it will be in its event.
    const json = JSON.stringify([value]);
    if (json.length > LARGEST_RECORDED) return { omitted: `It is ${json.length - 2} characters of JSON.` };
    checkNesting(Buffer.from(json));
    return value === undefined ? {} : { value: JSON.parse(json)[0] };
  } catch {
    return { omitted: 'It is not JSON, or is nested too deeply.' };
  }
}
