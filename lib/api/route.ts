import type { Context } from 'hono';
import type { z } from 'zod';
import { ROLES, type Role } from '../protocol/access.ts';
import type { Problem } from '../protocol/errors.ts';
import type { Channel } from '../protocol/ingestion.ts';
import type { Authenticator } from '../services/access/authenticator.ts';
import type { Keys } from '../services/access/keys.ts';
import type { AlertSender } from '../services/alerts/sender.ts';
import type { Caller } from '../services/caller.ts';
import type { Hold } from '../services/pace/memory-budget.ts';
import type { QueueWatch } from '../services/queue/watch.ts';
import type { Services } from '../services/services.ts';
import type { Admission } from './admission.ts';

export type Server = {
  services: Services;
  alerts: AlertSender;
  queueWatch: QueueWatch;
  keys: Keys;
  admission: Admission;
  authenticator: Authenticator;
  /** Where people reach the server, for links. */
  origin: string;
  fetch: (request: Request) => Response | Promise<Response>;
};

export const READERS: readonly Role[] = ROLES;
/** An agent key reads only its tasks. Who is trusted, and which sources are watched, would help it get round the guard. */
export const OPERATORS: readonly Role[] = READERS.filter((role) => role !== 'agent');
export const SENDERS: readonly Role[] = ['runtime', 'agent', 'admin'];
export const REVIEWERS: readonly Role[] = ['reviewer', 'admin'];
export const ADMINS: readonly Role[] = ['admin'];

/** JSON that is already text. Events are answered this way, so that they go out exactly as they came in. */
export class JsonText {
  constructor(readonly text: string) {}
}

type Parsed<Schema> = Schema extends z.ZodType ? z.output<Schema> : undefined;

/** A body that the handler gets as bytes. `content` only documents it: the service parses it with those same schemas. */
export type RawBody = { limit: number; content: Record<string, z.ZodType> };

type Definition<Params, Query, Body, Answer extends z.ZodType> = {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** As in OpenAPI: `/api/v1/tasks/{task}`. */
  path: string;
  operationId: string;
  summary: string;
  roles: readonly Role[];
  /** Set on a way in: a request that fails as a whole is then shown on the ingestion page. */
  channel?: Channel;
  params?: Params;
  query?: Query;
  body?: Body;
  answer: Answer;
  handle: (
    input: {
      caller: Caller;
      params: Parsed<Params>;
      query: Parsed<Query>;
      body: Body extends RawBody ? Buffer : Parsed<Body>;
      http: Context;
      /** For what a raw body grows into. Its own bytes are held already. */
      hold: Hold;
    },
    server: Server,
  ) => Promise<z.output<Answer> | JsonText | Response>;
  /** For a route whose own specification says what a failure looks like. */
  answerProblem?: (http: Context, problem: Problem) => Response;
};

export type Route = Definition<
  z.ZodObject | undefined,
  z.ZodObject | undefined,
  z.ZodType | RawBody | undefined,
  z.ZodType
>;

/** Declares a route. The one definition authorises it, validates it and documents it. */
export function route<
  Answer extends z.ZodType,
  Params extends z.ZodObject | undefined = undefined,
  Query extends z.ZodObject | undefined = undefined,
  Body extends z.ZodType | RawBody | undefined = undefined,
>(definition: Definition<Params, Query, Body, Answer>): Route {
  return definition as unknown as Route;
}
