import type { Caller } from '../services/caller.ts';
import type { Services } from '../services/services.ts';
import type { Route, Server } from './route.ts';

/** The record's heavy reads. Access, the queue, requests and proofs are not among them. */
const DASHBOARD_READS =
  /^\/api\/v1\/(tasks|messages|plan-changes|closures|overview|agents|influence)\b(?!.*inclusion$)/;

/**
 * The server that handles a request, once its caller is known. A dashboard's reads get one whose pool prefers the
 * replica. Keys that agents act on never do: what an `agent` key may read is itself a matter of authorisation.
 */
export function serverFor({ method, path }: Route, { role }: Caller, server: Server): Server {
  const { database } = server.services;
  const isDashboard = method === 'GET' && role !== 'agent' && role !== 'runtime';
  if (!database.replica || !isDashboard || !DASHBOARD_READS.test(path)) return server;
  const value = { ...database, pool: database.replica.reader() };
  const services: Services = Object.create(server.services, { database: { value } });
  return { ...server, services };
}
