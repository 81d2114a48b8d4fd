// OTLP over HTTP. Every answer, a failure included, is in the encoding of its request.
import type { Context } from 'hono';
import { z } from 'zod';
import { ERROR_STATUS, HearsayError } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { otlpMessages } from '../../protocol/otlp/messages.ts';
import type { OtlpEncoding } from '../../services/spans/otlp-export.ts';
import { answer, answerBytes } from '../answer.ts';
import { type Route, route } from '../route.ts';

const [PROTOBUF, JSON_TYPE] = ['application/x-protobuf', 'application/json'];

const answerSchema = z.object({
  partialSuccess: z.object({ rejectedSpans: z.string(), errorMessage: z.string() }).optional(),
});

const typeOf = (http: Context): string | undefined =>
  http.req.header('content-type')?.split(';')[0]?.trim().toLowerCase();

function encodingOf(http: Context): OtlpEncoding {
  if (typeOf(http) === PROTOBUF) return 'protobuf';
  if (typeOf(http) === JSON_TYPE) return 'json';
  throw new HearsayError('unsupported_encoding', `The Content-Type must be ${PROTOBUF} or ${JSON_TYPE}.`);
}

function answerInKind(http: Context, message: 'response' | 'status', value: object, status: number): Response {
  if (typeOf(http) !== PROTOBUF) return answer(http, value, status);
  return answerBytes(http, otlpMessages[message].encode(value).finish(), PROTOBUF, status);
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
      const ingested = await services.bulk.run('ingestExport', caller, encodingOf(http), body);
      services.intake.note(caller, { channel: 'otlp', ...ingested });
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
