import { type Context, Hono } from 'hono';
import { HearsayError, parseInput } from '../protocol/errors.ts';
import { trimJson } from '../protocol/json-text.ts';
import { parseJson } from '../protocol/json-value.ts';
import { LIMITS } from '../protocol/limits.ts';
import { Authenticator, type SignInSettings } from '../services/access/authenticator.ts';
import { Keys } from '../services/access/keys.ts';
import { createFirstLink } from '../services/access/links.ts';
import { ensureFirstProject } from '../services/access/projects.ts';
import { agentOfKey, refuseIfQuarantined } from '../services/agents/quarantine.ts';
import { AddressPolicy } from '../services/alerts/addresses.ts';
import { AlertSender, deliveryPruner } from '../services/alerts/sender.ts';
import type { Caller } from '../services/caller.ts';
import { intakeWriter } from '../services/intake/jobs.ts';
import { JOBS } from '../services/jobs.ts';
import { type Hold, holdParsed } from '../services/pace/memory-budget.ts';
import { QueueWatch } from '../services/queue/watch.ts';
import { Services } from '../services/services.ts';
import type { Database } from '../store/database/open.ts';
import type { Vault } from '../store/proof/vault.ts';
import { failureLog } from '../telemetry/failure-log.ts';
import { Admission } from './admission.ts';
import { answer, answerError, answerJson } from './answer.ts';
import { callerOf } from './authenticate.ts';
import { readBody } from './body.ts';
import { mountBrowserRoutes } from './browser/mount.ts';
import { measured, mountMetrics } from './metrics.ts';
import { noteFailure, noteStrayExport } from './note-failure.ts';
import { describeApi } from './openapi.ts';
import { serverFor } from './replica-reads.ts';
import type { Route, Server } from './route.ts';
import { ROUTES } from './routes/index.ts';

export type Api = {
  fetch: (request: Request, env?: unknown) => Response | Promise<Response>;
  /** A link that signs a browser in as the first project's first admin, until they have an account. */
  signInLink: () => Promise<string | undefined>;
  /** Everything that is mounted, in `ROUTES` or not. */
  mounted: { method: string; path: string }[];
  /** Answers the requests that only wait for news, so that they do not hold up a shutdown. */
  release: () => void;
  close: () => Promise<void>;
};

async function bodyOf(http: Context, { body }: Route, hold: Hold): Promise<unknown> {
  if (!body) return undefined;
  if ('limit' in body) return readBody(http, body.limit, hold);
  return parseInput(body, parseJson(holdParsed(hold, trimJson(await readBody(http, LIMITS.eventBytes, hold)))));
}

/** Authorise, parse, handle, answer: nobody's body is read before their key. */
async function serve(route: Route, http: Context, server: Server): Promise<Response> {
  let caller: Caller | undefined;
  try {
    const { pool, decisions } = server.services.database;
    caller = await callerOf(http, server, route.channel === 'guard' ? decisions : pool);
    if (!route.roles.includes(caller.role)) {
      throw new HearsayError(
        'forbidden',
        `This needs one of the roles ${route.roles.join(', ')}; yours is ${caller.role}.`,
      );
    }
    const agent = agentOfKey(caller);
    // The guard refuses a quarantined agent by its rules, on the record and with no further query.
    if (agent !== undefined && route.path !== '/api/v1/guard')
      await refuseIfQuarantined(server.services, caller.project.id, agent);
    const params = route.params && parseInput(route.params, http.req.param());
    // `?state=` means no filter, as forms and URL templates send it.
    const query =
      route.query &&
      parseInput(route.query, Object.fromEntries(Object.entries(http.req.query()).filter(([, value]) => value)));
    const input = { caller, params, query, http };
    const handler = serverFor(route, caller, server);
    const result = await server.admission.admit(caller.id, route, async (hold) =>
      route.handle({ ...input, hold, body: await bodyOf(http, route, hold) }, handler),
    );
    return result instanceof Response ? result : answer(http, result);
  } catch (error) {
    if (route.channel) await noteFailure({ http, channel: route.channel, caller }, error, server);
    return answerError(http, error, server, route);
  }
}

export async function createApi({
  database,
  origin,
  adminKey,
  metricsKey,
  alertAllow,
  signIn = {},
  vault,
  bulkThread = true,
}: {
  database: Database;
  origin: string;
  adminKey?: string;
  /** Without it, there is no route for metrics. */
  metricsKey?: string;
  /** Private addresses and ranges that alerts may go to. */
  alertAllow?: string[];
  signIn?: SignInSettings;
  vault?: Vault;
  /** The thread runs a built bundle, so a server that reloads its source does without. */
  bulkThread?: boolean;
}): Promise<Api> {
  const services = new Services(database, failureLog(), vault);
  if (bulkThread) services.bulk.moveToThread();
  const firstProject = await ensureFirstProject(services);
  const alerts = new AlertSender(services, origin, new AddressPolicy(alertAllow));
  const queueWatch = new QueueWatch(database);
  services.jobs.start([...JOBS, alerts, deliveryPruner]);
  const app = new Hono();
  const server: Server = {
    services,
    alerts,
    queueWatch,
    admission: new Admission(),
    keys: new Keys(database, firstProject, adminKey),
    authenticator: new Authenticator(services, origin, signIn),
    origin,
    fetch: app.fetch,
  };

  for (const route of ROUTES)
    app.on(route.method, route.path.replace(/\{(\w+)\}/g, ':$1'), (http) =>
      measured(route, http, serve(route, http, server)),
    );
  mountBrowserRoutes(app, server);
  if (metricsKey) mountMetrics(app, database, metricsKey);
  app.get('/api/health', () => database.pool.query('SELECT 1').then(() => answerJson({ status: 'ok' })));
  app.on('GET', ['/api/openapi.json', '/api/v1/openapi.json'], () => answerJson(describeApi(ROUTES, origin)));
  app.notFound(async (http) => {
    await noteStrayExport(http, server);
    return answerError(
      http,
      new HearsayError('not_found', `There is no ${http.req.method} route here. /api/openapi.json lists the routes.`),
      server,
    );
  });
  app.onError((error, http) => answerError(http, error, server));

  return {
    fetch: (request, env) => app.fetch(request, env as object),
    signInLink: () => createFirstLink(database, firstProject.id).then((path) => path && origin + path),
    mounted: app.routes,
    release: () => queueWatch.release(),
    async close() {
      await services.jobs.stop();
      await services.bulk.close();
      await alerts.finish();
      await services.intake.flush(database.pool).catch((error) => services.report(intakeWriter.failure, error));
    },
  };
}
