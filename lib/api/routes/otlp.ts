// OTLP over HTTP. Every answer, a failure included, is in the encoding of its request.
import type { Context } from 'hono';
import { z } from 'zod';
import { spansOfOtlpJson } from '../../importers/traces/otlp-json.ts';
import { spansOfOtlpProtobuf } from '../../importers/traces/otlp-protobuf.ts';
import { ERROR_STATUS, HearsayError } from '../../protocol/errors.ts';
import { trimJson } from '../../protocol/json-text.ts';
import { parseJson } from '../../protocol/json-value.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { otlpMessages } from '../../protocol/otlp/messages.ts';
import type { Skipped, Span } from '../../protocol/span.ts';
import { ingestSpans } from '../../services/spans/ingest.ts';
import { answer, answerBytes } from '../answer.ts';
import { type Hold, holdParsed, ITEM_BYTES } from '../body-budget.ts';
import { type Route, route } from '../route.ts';

const [PROTOBUF, JSON_TYPE] = ['application/x-protobuf', 'application/json'];

const MOST_SERVICES = 5;

const answerSchema = z.object({
  partialSuccess: z.object({ rejectedSpans: z.string(), errorMessage: z.string() }).optional(),
});

const typeOf = (http: Context): string | undefined =>
  http.req.header('content-type')?.split(';')[0]?.trim().toLowerCase();

function readRequest(http: Context, body: Buffer, hold: Hold): Iterable<Span | Skipped> {
  if (typeOf(http) === PROTOBUF)
    return spansOfOtlpProtobuf(body, { keepBytes: true, onOutline: (fields) => hold(fields * ITEM_BYTES) });
  if (typeOf(http) === JSON_TYPE)
    return body.length > 0 ? spansOfOtlpJson(parseJson(holdParsed(hold, trimJson(body)))) : [];
  throw new HearsayError('unsupported_encoding', `The Content-Type must be ${PROTOBUF} or ${JSON_TYPE}.`);
}

function answerInKind(http: Context, message: 'response' | 'status', value: object, status: number): Response {
  if (typeOf(http) !== PROTOBUF) return answer(http, value, status);
  return answerBytes(http, otlpMessages[message].encode(value).finish(), PROTOBUF, status);
}

/** Passes the spans on, and collects the names of the first few services that they come from. */
function* notingServices(items: Iterable<Span | Skipped>, names: Set<string>): Generator<Span | Skipped> {
  for (const item of items) {
    const name = 'resource' in item && item.resource.attributes['service.name'];
    if (typeof name === 'string' && names.size < MOST_SERVICES) names.add(name);
    yield item;
  }
}

export const otlpRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/v1/traces',
    operationId: 'exportTraces',
    summary: 'Take spans over OTLP/HTTP, and map them to events',
    roles: ['runtime', 'admin'],
    channel: 'otlp',
    body: {
      limit: LIMITS.requestBytes,
      content: { [PROTOBUF]: z.file(), [JSON_TYPE]: z.object({ resourceSpans: z.array(z.unknown()) }) },
    },
    answer: answerSchema,
    async handle({ caller, body, http, hold }, { services }) {
      const names = new Set<string>();
      const ingested = await ingestSpans(services, caller, notingServices(readRequest(http, body, hold), names));
      services.intake.note(caller, { channel: 'otlp', source: [...names].sort().join(', '), ...ingested });
      const { refused } = ingested;
      const [first] = refused;
      const partialSuccess = first && {
        rejectedSpans: String(refused.length),
        errorMessage: `${first.where}: ${first.reason}`,
      };
      return answerInKind(http, 'response', { partialSuccess }, 200);
    },
    answerProblem: (http, problem) =>
      answerInKind(http, 'status', { message: problem.message, error: problem }, ERROR_STATUS[problem.code]),
  }),
];
