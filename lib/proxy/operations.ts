// Everything that the proxy understands. What is not listed here is not forwarded.
import { z } from 'zod';
import { a2aIdSchema } from '../protocol/a2a-content.ts';
import { isJsonObject, type JsonObject, jsonObjectSchema, listOf } from '../protocol/fields.ts';

export type Operation = 'send' | 'stream' | 'getTask' | 'cancel' | 'subscribe' | 'card' | 'other';

const PUSH_ACTIONS = ['set', 'get', 'list', 'delete'];

/** A2A 0.3's methods have a slash, and 1.0's have none. */
export const METHODS: ReadonlyMap<string, Operation> = new Map<string, Operation>([
  ['SendMessage', 'send'],
  ['message/send', 'send'],
  ['SendStreamingMessage', 'stream'],
  ['message/stream', 'stream'],
  ['GetTask', 'getTask'],
  ['tasks/get', 'getTask'],
  ['CancelTask', 'cancel'],
  ['tasks/cancel', 'cancel'],
  ['SubscribeToTask', 'subscribe'],
  ['tasks/resubscribe', 'subscribe'],
  ['GetExtendedAgentCard', 'card'],
  ['agent/getAuthenticatedExtendedCard', 'card'],
  ...[
    'ListTasks',
    'tasks/list',
    'CreateTaskPushNotificationConfig',
    'GetTaskPushNotificationConfig',
    'ListTaskPushNotificationConfigs',
    'DeleteTaskPushNotificationConfig',
    ...PUSH_ACTIONS.map((action) => `tasks/pushNotificationConfig/${action}`),
  ].map((method) => [method, 'other'] as const),
]);

/** No escapes and no dot segments, which the agent's router might read as another path. */
const ID = String.raw`[\w~-][\w.~-]{0,127}`;

const ROUTES: [RegExp, Operation][] = (
  [
    ['POST /message:send', 'send'],
    ['POST /message:stream', 'stream'],
    [`GET /tasks/(?<id>${ID})`, 'getTask'],
    ['GET /(extendedAgentCard|card)', 'card'],
    ['GET /tasks', 'other'],
    [`POST /tasks/(?<id>${ID}):cancel`, 'cancel'],
    [`(GET|POST) /tasks/(?<id>${ID}):subscribe`, 'subscribe'],
    [`(GET|POST) /tasks/${ID}/pushNotificationConfigs`, 'other'],
    [`(GET|DELETE) /tasks/${ID}/pushNotificationConfigs/${ID}`, 'other'],
  ] as const
).map(([route, operation]) => [new RegExp(`^${route.replace(' ', ' (/v1)?')}$`), operation]);

/** `path` is what follows the address of an HTTP+JSON interface. A2A 0.3 starts it with /v1. */
export function matchRoute(method: string, path: string): { operation: Operation; id?: string } | undefined {
  for (const [route, operation] of ROUTES) {
    const match = route.exec(`${method} ${path}`);
    if (match) return { operation, id: match.groups?.id };
  }
  return undefined;
}

/** Protobuf's JSON takes each field in snake case too, and null for one that is left out. */
function inCamelCase(value: unknown): unknown {
  if (!isJsonObject(value)) return value;
  const fields = Object.entries(value).filter(([, field]) => field !== null);
  return Object.fromEntries(
    fields.map(([key, field]) => [key.replace(/_([a-z])/g, (_, letter) => letter.toUpperCase()), field]),
  );
}

/** Keeps the listed fields and drops all others. */
const only = <Shape extends z.ZodRawShape>(shape: Shape) => z.preprocess(inCamelCase, z.object(shape).partial());

const token = z.string().regex(/^[!-~]{0,4096}$/, 'must be ASCII with no spaces');
const scalar = z.union([z.boolean(), z.number(), token]);
const mediaType = z.string().regex(/^[!-~]{0,100}(; ?[!-~]{1,60}){0,3}$/, 'must be a media type');

const pushFields = {
  id: a2aIdSchema,
  taskId: a2aIdSchema,
  tenant: a2aIdSchema,
  url: token,
  token,
  authentication: only({ scheme: token, schemes: listOf(token, 10), credentials: z.string().max(4096) }),
};
const pushConfig = only(pushFields);

/** The parameters of every operation that carries no message, in a body or a query. */
export const paramsSchema = only({
  ...pushFields,
  contextId: a2aIdSchema,
  configId: a2aIdSchema,
  pushNotificationConfigId: a2aIdSchema,
  pushNotificationConfig: pushConfig,
  config: only({ name: token, pushNotificationConfig: pushConfig }),
  name: token,
  parent: token,
  status: scalar,
  statusTimestampAfter: scalar,
  historyLength: scalar,
  includeArtifacts: scalar,
  pageSize: scalar,
  pageToken: token,
  'A2A-Version': token,
});

const CONTENT_FIELDS = ['text', 'data', 'file', 'raw', 'url'];
const partsSchema = listOf(
  jsonObjectSchema
    .transform((part): JsonObject => Object.fromEntries(Object.entries(part).filter(([, field]) => field !== null)))
    .refine(
      (part) => CONTENT_FIELDS.filter((field) => field in part).length === 1,
      `must have exactly one of ${CONTENT_FIELDS.join(', ')}`,
    ),
).refine((parts) => parts.length > 0, 'must not be empty');

const messageSchema = only({
  messageId: a2aIdSchema,
  taskId: a2aIdSchema,
  contextId: a2aIdSchema,
  referenceTaskIds: listOf(a2aIdSchema, 100),
  role: z.unknown(),
  parts: partsSchema,
  /** The name of `parts` in A2A 0.3's HTTP+JSON. */
  content: partsSchema,
  metadata: jsonObjectSchema,
}).refine(({ parts, content }) => !parts !== !content, { path: ['parts'], message: 'is required, without content' });

export const sendSchema = only({
  tenant: a2aIdSchema,
  message: messageSchema,
  /** The name of `message` in A2A 0.3's protobuf, which its JSON also takes. */
  request: messageSchema,
  metadata: jsonObjectSchema,
  configuration: only({
    acceptedOutputModes: listOf(mediaType, 100),
    historyLength: scalar,
    blocking: z.boolean(),
    returnImmediately: z.boolean(),
    taskPushNotificationConfig: pushConfig,
    pushNotificationConfig: pushConfig,
    pushNotification: pushConfig,
  }),
}).transform(({ message, request, ...send }, context) => {
  if (message && !request) return { ...send, message, messageField: 'message' };
  if (request && !message) return { ...send, message: request, messageField: 'request' };
  context.addIssue({
    code: 'custom',
    path: ['message'],
    message: message ? 'is also given as request' : 'is required',
  });
  return z.NEVER;
});
export type Send = z.output<typeof sendSchema>;
