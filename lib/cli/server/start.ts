import { getRequestListener } from '@hono/node-server';
import { createApi } from '../../api/app.ts';
import { openDatabase } from '../../store/database/open.ts';
import { describePostgres } from '../../store/database/postgres.ts';
import { Vault } from '../../store/proof/vault.ts';
import { startDashboard } from './dashboard.ts';
import { listen } from './listener.ts';
import { serveRecovery } from './recovery-socket.ts';
import type { Settings } from './settings.ts';

export type DashboardMode = 'production' | 'development' | 'none';

export type RunningServer = {
  url: string;
  dataLocation: string;
  /** Absent without a dashboard to sign in to, and once the first admin has an account. */
  signInLink?: string;
  /** Finishes the requests in progress, then closes the database. */
  close(): Promise<void>;
};

const API_PATH = /^\/(api|v1)\//;

/** Serves the API in front of Next, whose own routes are many times slower. */
export async function startServer(settings: Settings, mode: DashboardMode): Promise<RunningServer> {
  const { host, port, databaseUrl, dataDir, adminKey, publicUrl, oidc, trustedProxies } = settings;
  // The port comes first, since links need its number. Health is 503 until everything behind it is ready.
  const listener = await listen(host, port);
  const parts: { release?(): void; close(): Promise<void> }[] = [];
  const close = async (): Promise<void> => {
    for (const part of parts) part.release?.();
    await listener.drain();
    for (const part of parts.toReversed()) await part.close();
  };

  try {
    const origin = publicUrl ?? listener.localUrl;
    const database = await openDatabase({ url: databaseUrl, dataDir, postgres: settings.postgres });
    parts.push(database);
    const api = await createApi({
      vault: new Vault(settings),
      database,
      origin,
      alertAllow: settings.alertAllow,
      adminKey,
      metricsKey: settings.metricsKey,
      bulkThread: mode !== 'development',
      signIn: { oidc, trustedProxies },
    });
    parts.push(api);
    if (!databaseUrl) parts.push(await serveRecovery(database, dataDir, origin));
    const dashboard = mode === 'none' ? undefined : await startDashboard({ fetch: api.fetch, origin }, listener, mode);
    if (dashboard) parts.push(dashboard);
    const signInLink = dashboard && (await api.signInLink());

    // Next subclasses the global Request and Response, so they must stay Node's own.
    const handleApi = getRequestListener(api.fetch, { overrideGlobalObjects: false });
    listener.serve((request, response) =>
      dashboard && !API_PATH.test(request.url ?? '')
        ? dashboard.handle(request, response)
        : handleApi(request, response),
    );
    const dataLocation = databaseUrl ? describePostgres(databaseUrl) : dataDir;
    return { url: listener.url, dataLocation, signInLink, close };
  } catch (error) {
    await close();
    throw error;
  }
}
