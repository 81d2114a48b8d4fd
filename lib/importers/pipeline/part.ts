// A part of a file, as it travels from where the file is read to where it is stored: between threads, or over HTTP.
import { z } from 'zod';
import { HearsayError, parseInput } from '../../protocol/errors.ts';
import { jsonObjectSchema, listOf, nameSchema } from '../../protocol/fields.ts';
import { skippedSchema } from '../../protocol/imports.ts';
import { parseJson } from '../../protocol/json-value.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { type InstrumentationScope, type Skipped, SPAN_KINDS, type Span, STATUS_CODES } from '../../protocol/span.ts';

export const PART_ITEMS = LIMITS.listLength;

export const partSchema = z.object({
  events: listOf(z.object({ where: z.string(), json: z.string() })),
  spans: listOf(z.string()).describe(
    'Each as JSON, with times as strings, and its resource and scope as places in `origins`.',
  ),
  origins: listOf(z.string(), 2 * PART_ITEMS),
  skipped: listOf(skippedSchema),
  settle: listOf(nameSchema).describe('Traces that have no more spans to come, whose tasks are wanted.'),
});
export type Part = z.infer<typeof partSchema>;

export const emptyPart = (): Part => ({ events: [], spans: [], origins: [], skipped: [], settle: [] });

const timeSchema = z
  .string()
  .regex(/^\d{1,20}$/)
  .transform(BigInt)
  .pipe(z.bigint().lt(2n ** 64n));
const [optionalText, optionalCount] = [z.string().optional(), z.number().optional()];
const attributed = { attributes: jsonObjectSchema, droppedAttributes: optionalCount };
const located = { traceId: z.string(), spanId: z.string(), traceState: optionalText, flags: optionalCount };

const originSchema = z.object({ ...attributed, schemaUrl: optionalText, name: optionalText, version: optionalText });
const spanSchema = z.object({
  ...located,
  ...attributed,
  parentId: optionalText,
  name: z.string(),
  kind: z.enum(SPAN_KINDS),
  start: timeSchema,
  end: timeSchema,
  events: z.array(z.object({ ...attributed, name: z.string(), time: timeSchema })),
  links: z.array(z.object({ ...located, ...attributed })),
  status: z.object({ code: z.enum(STATUS_CODES), message: optionalText }),
  resource: z.int(),
  scope: z.int(),
  droppedEvents: optionalCount,
  droppedLinks: optionalCount,
});

/** `placeOf` gives the place in `origins` of a resource or a scope. */
export function encodeSpan(
  { start, end, events, resource, scope, ...span }: Span,
  placeOf: (origin: object) => number,
): string {
  return JSON.stringify({
    ...span,
    start: String(start),
    end: String(end),
    events: events.map((event) => ({ ...event, time: String(event.time) })),
    resource: placeOf(resource),
    scope: placeOf(scope),
  });
}

export function* decodeSpans(part: Part): Generator<Span | Skipped> {
  const origins: z.infer<typeof originSchema>[] = [];
  const originAt = (place: number): z.infer<typeof originSchema> =>
    (origins[place] ??= parseInput(originSchema, parseJson(Buffer.from(part.origins[place] ?? 'null'))));
  for (const json of part.spans) {
    try {
      const span = parseInput(spanSchema, parseJson(Buffer.from(json)));
      const scope = originAt(span.scope);
      scope.name ??= '';
      yield { ...span, resource: originAt(span.resource), scope: scope as InstrumentationScope };
    } catch (error) {
      if (!(error instanceof HearsayError)) throw error;
      yield { where: `span ${/"spanId":"([^"]*)"/.exec(json)?.[1] ?? ''}`, reason: error.message };
    }
  }
}
