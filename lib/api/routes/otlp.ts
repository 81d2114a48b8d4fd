// OTLP over HTTP. Every answer, a failure included, is in the encoding of its request.
import type { Context } from 'hono';
import { z } from 'zod';
import { spansOfOtlpJson } from '../../importers/traces/otlp-json.ts';
import { otlpMessages } from '../../importers/traces/otlp-messages.ts';
import { spansOfOtlpProtobuf } from '../../importers/traces/otlp-protobuf.ts';
import { ERROR_STATUS, HearsayError } from '../../protocol/errors.ts';
import { trimJson } from '../../protocol/json-text.ts';
import { parseJson } from '../../protocol/json-value.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Skipped, Span } from '../../protocol/span.ts';
import { ingestSpans } from '../../services/spans/ingest.ts';
import { answer, answerBytes } from '../answer.ts';
import { type Route, route } from '../route.ts';

const [PROTOBUF, JSON_TYPE] = ['application/x-protobuf', 'application/json'];

const answerSchema = z.object({
  partialSuccess: z.object({ rejectedSpans: z.string(), errorMessage: z.string() }).optional(),
});

const typeOf = (http: Context): string | undefined =>
  http.req.header('content-type')?.split(';')[0]?.trim().toLowerCase();

function readRequest(http: Context, body: Buffer): Iterable<Span | Skipped> {
  if (typeOf(http) === PROTOBUF) return spansOfOtlpProtobuf(body);
  if (typeOf(http) === JSON_TYPE) return body.length > 0 ? spansOfOtlpJson(parseJson(trimJson(body))) : [];
  throw new HearsayError('unsupported_encoding', `The Content-Type must be ${PROTOBUF} or ${JSON_TYPE}.`);
}

function answerInKind(http: Context, message: 'response' | 'status', value: object, status: number): Response {
  if (typeOf(http) !== PROTOBUF) return answer(http, value, status);
  return answerBytes(http, otlpMessages[message].encode(value).finish(), PROTOBUF, status);
}

function servicesOf(spans: Span[]): string | undefined {
  const names = new Set(spans.map(({ resource }) => resource.attributes['service.name']));
  return (
    [...names]
      .filter((name) => typeof name === 'string')
      .sort()
      .slice(0, 5)
      .join(', ') || undefined
  );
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
    async handle({ caller, body, http }, { services }) {
      const [spans, unread]: [Span[], Skipped[]] = [[], []];
      for (const item of readRequest(http, body)) {
        if ('spanId' in item) spans.push(item);
        else unread.push(item);
        if (spans.length + unread.length > LIMITS.batchEvents)
          throw new HearsayError(
            'too_large',
            `The request has more than the limit of ${LIMITS.batchEvents.toLocaleString('en')} spans.`,
          );
      }
      const ingested = await ingestSpans(services, caller, spans);
      const refused = unread.concat(ingested.refused);
      services.intake.note(caller, { channel: 'otlp', source: servicesOf(spans), ...ingested, refused });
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
