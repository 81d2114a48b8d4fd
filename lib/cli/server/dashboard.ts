import { existsSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import { packageRoot } from '../../store/database/package-root.ts';
import type { Listener } from './listener.ts';
import { securePage } from './page-headers.ts';

export type Dashboard = { handle: RequestListener; release(): void; close(): Promise<void> };

/** How pages read. Next bundles its own copy of each module, so the running API is shared through a global. */
export type InProcessApi = { fetch(request: Request): Response | Promise<Response>; origin: string };

/** Resolves when Next can serve pages. */
export async function startDashboard(
  api: InProcessApi,
  listener: Listener,
  mode: 'production' | 'development',
): Promise<Dashboard> {
  const dev = mode === 'development';
  if (!dev && !existsSync(join(packageRoot, '.next', 'BUILD_ID'))) {
    throw new Error('The dashboard is not built. Run "npm run build", or pass --no-dashboard.');
  }
  Object.assign(globalThis, { hearsayApi: api });
  // Next and React read these as they load.
  Object.assign(process.env, { NODE_ENV: mode, NEXT_TELEMETRY_DISABLED: '1' });
  const { default: next } = await import('next');
  const app = next({
    dev,
    dir: packageRoot,
    httpServer: listener.server,
    hostname: new URL(listener.localUrl).hostname,
    port: (listener.server.address() as AddressInfo).port,
  });
  await app.prepare();
  const handle = app.getRequestHandler();
  // Each open page holds a socket for hot reload, which would hold up a restart.
  const sockets = new Set<Duplex>();
  if (dev) listener.server.on('upgrade', (_, socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  return {
    release() {
      for (const socket of sockets) socket.destroy();
    },
    handle(request, response) {
      // Next answers 500 to a route's parameter that it cannot decode.
      if (!hasDecodablePath(request.url ?? '')) request.url = '/not-found';
      securePage(request, response, { origin: api.origin, dev });
      return handle(request, response);
    },
    close: () => app.close(),
  };
}

function hasDecodablePath(url: string): boolean {
  try {
    decodeURIComponent(url.replace(/\?.*/, ''));
    return true;
  } catch {
    return false;
  }
}
