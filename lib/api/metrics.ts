// Prometheus's scrape. It spans every project, so no project's key opens it.
import type { ServerResponse } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Context, Hono } from 'hono';
import { collectDefaultMetrics, Gauge, Registry } from 'prom-client';
import { HearsayError } from '../protocol/errors.ts';
import { hashToken } from '../services/access/token.ts';
import { indexer } from '../services/index/indexer.ts';
import { tree } from '../services/proof/tree.ts';
import type { Database } from '../store/database/open.ts';
import { readWorkload } from '../store/queries/workload.ts';
import { log } from '../telemetry/log.ts';
import { processMetrics, requestSeconds } from '../telemetry/metrics.ts';
import type { Route } from './route.ts';

/** A scrape matters most when the database is in trouble, and must answer before Prometheus gives up. */
const DATABASE_WAIT_MS = 3000;

/** Counts and times a route's answer. The route's own name stands for its address, which holds ids. */
export async function measured(route: Route, http: Context, answering: Promise<Response>): Promise<Response> {
  const start = performance.now();
  const response = await answering;
  const outgoing: ServerResponse | undefined = http.env?.outgoing;
  const labels = { route: route.operationId, status: outgoing?.headersSent ? outgoing.statusCode : response.status };
  const ms = performance.now() - start;
  requestSeconds.observe(labels, ms / 1000);
  if (log.isLevelEnabled('debug')) log.debug({ ...labels, ms: Math.round(ms) }, 'A request was answered');
  return response;
}

/** What stands at this moment. While the database does not answer, its figures are left out. */
async function readGauges(database: Database): Promise<Registry> {
  const registry = new Registry();
  const gauge = (name: string, help: string, labelNames: string[] = []): Gauge =>
    new Gauge({ name: `hearsay_${name}`, help, labelNames, registers: [registry] });
  const gaugeBy = (label: string, name: string, help: string, values: Record<string, number>): void => {
    const metric = gauge(name, help, [label]);
    for (const [value, count] of Object.entries(values)) metric.set({ [label]: value }, count);
  };

  const connections = gauge('pool_connections', 'Database connections, and callers waiting for one', ['pool', 'state']);
  const { pool, decisions, replica } = database;
  const pools = { general: pool, decisions: decisions === pool ? undefined : decisions, replica: replica?.pool };
  for (const [name, one] of Object.entries(pools)) {
    if (!one) continue;
    const { totalCount, idleCount, waitingCount, options } = one;
    const states = { busy: totalCount - idleCount, idle: idleCount, waiting: waitingCount, limit: options.max };
    for (const [state, count] of Object.entries(states)) connections.set({ pool: name, state }, count);
  }

  const reading = readWorkload(pool, [indexer.name, tree.name]).catch(() => undefined);
  const workload = await Promise.race([reading, sleep(DATABASE_WAIT_MS, undefined, { ref: false })]);
  gauge('database_up', 'Whether the database answered this scrape in time').set(workload ? 1 : 0);
  if (!workload) return registry;
  gaugeBy('kind', 'backlog', 'Events not yet judged, and spans not yet mapped', workload.backlog);
  gaugeBy('follower', 'log_lag', 'Log entries not yet in the index, or in the Merkle tree', workload.lag);
  gaugeBy('mode', 'queue_size', 'Requests that wait for a reviewer', workload.queue);
  gaugeBy('state', 'alerts_waiting', 'Alerts that are still to be sent', workload.alerts);
  return registry;
}

export function mountMetrics(app: Hono, database: Database, key: string): void {
  const runtime = new Registry();
  collectDefaultMetrics({ register: runtime });
  app.get('/api/metrics', async (http) => {
    if (hashToken(http.req.header('authorization')?.replace(/^bearer +/i, '') ?? '') !== hashToken(key))
      throw new HearsayError('unauthenticated', 'Send HEARSAY_METRICS_KEY as `Authorization: Bearer <key>`.');
    const registry = Registry.merge([processMetrics, runtime, await readGauges(database)]);
    const headers = { 'content-type': registry.contentType, 'cache-control': 'no-store' };
    return new Response(await registry.metrics(), { headers });
  });
}
