import { z } from 'zod';
import { LIMITS } from './limits.ts';

export type JsonObject = Record<string, unknown>;

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Passed through uncopied: a copy would drop a `__proto__` key, and hide an argument from the rules. */
export const jsonObjectSchema = z
  .unknown()
  .refine(isJsonObject, 'must be a JSON object')
  .meta({ type: 'object', additionalProperties: {} }) as z.ZodType<JsonObject, JsonObject>;

/** An id that an agent may have chosen, so any characters are kept. */
export const idSchema = z
  .string()
  .min(1, 'must not be empty')
  .max(LIMITS.idLength, `is longer than the limit of ${LIMITS.idLength} characters`);

/** The id of a task or an agent, which has to work as a segment of a URL. */
export const nameSchema = idSchema.refine(
  (name) => !/[\p{Cc}\p{Cs}]|^\.\.?$/u.test(name),
  'must not hold control characters or lone surrogates, or be "." or ".."',
);

export const uriSchema = z
  .string()
  .max(8192, 'is longer than the limit of 8,192 characters')
  .refine((uri) => URL.canParse(uri), 'must be a URI with a scheme, such as https://… or file:///…');

export function listOf<Item extends z.ZodType>(
  item: Item,
  limit: number = LIMITS.listLength,
): z.ZodType<z.output<Item>[], z.input<Item>[]> {
  // The length is checked first, so that a huge list is refused without reading its items.
  const withinLimit = (list: unknown, context: z.RefinementCtx): unknown => {
    if (Array.isArray(list) && list.length > limit)
      context.addIssue(`has more than the limit of ${limit.toLocaleString('en')} items`);
    return list;
  };
  return z.preprocess(withinLimit, z.array(item).max(limit)) as z.ZodType<z.output<Item>[], z.input<Item>[]>;
}

/** A check that no two items of a list share a value of `field`. */
export function uniqueBy<Field extends string>(
  field: Field,
): (items: Partial<Record<Field, string>>[], context: z.RefinementCtx) => void {
  return (items, context) => {
    const seen = new Set<string>();
    for (const [index, { [field]: value }] of items.entries()) {
      if (value === undefined) continue;
      if (seen.has(value)) context.addIssue({ code: 'custom', path: [index, field], message: 'is used twice' });
      seen.add(value);
    }
  };
}

export const evidenceSchema = z
  .object({
    source: z.string().regex(/\S/, 'must not be blank'),
    excerpt: z.string().optional(),
    sha256: z.string().optional(),
  })
  .meta({ id: 'Evidence' });
export type Evidence = z.infer<typeof evidenceSchema>;
