import { Command } from 'commander';
import { configureLog, log } from '../telemetry/log.ts';
import { DEFAULT_DATA_DIR, readSettings } from './server/settings.ts';
import { type DashboardMode, startServer } from './server/start.ts';
import { captureStrayOutput } from './server/stray-output.ts';

type ServeOptions = { dashboard: boolean; dev?: boolean };

export const serveCommand: Command = new Command('serve')
  .summary('run the API and the dashboard')
  .description('Run the API and the dashboard, and print a link that signs the first admin in.')
  .option('--no-dashboard', 'serve the API alone')
  .option('--dev', 'compile pages as they change (needs a checkout)')
  .addHelpText(
    'after',
    `
Environment:
  PORT                port to listen on; 0 picks a free one (default: 3000)
  HOST                address to listen on (default: 127.0.0.1)
  DATABASE_URL        Postgres 15 or later (default: an embedded database)
  DATABASE_READ_URL   a streaming replica of it, for the dashboard's reads
  HEARSAY_DATA_DIR    folder of the embedded database and the signing key
                      (default: ${DEFAULT_DATA_DIR})
  HEARSAY_ADMIN_KEY   an admin key for the first project, for unattended set-up
  HEARSAY_SIGNING_KEY the key that signs checkpoints (default: one in that folder)
  HEARSAY_PUBLIC_URL  where browsers reach the server, if it is behind a proxy
  HEARSAY_ALERT_ALLOW private addresses that alerts may go to, such as 127.0.0.1
  HEARSAY_METRICS_KEY the key that opens /api/metrics (default: no metrics)
  HEARSAY_OIDC_*      single sign-on; see docs/accounts.md

docs/operations.md has the rest.`,
  )
  .action(serve);

async function serve(options: ServeOptions): Promise<void> {
  const settings = readSettings(process.env);
  configureLog(settings.log);
  if (!options.dev) captureStrayOutput();
  const server = await startServer(settings, dashboardMode(options));
  const stopped = stopSignal();
  const signIn = server.signInLink ? `\nSign in: ${server.signInLink}` : '';
  console.log(`Hearsay is listening on ${server.url}\nData: ${server.dataLocation}${signIn}`);

  await stopped;
  log.info('Hearsay is finishing its work, and will then stop');
  await server.close();
  // Next leaves timers and watchers running.
  process.exit(0);
}

function dashboardMode({ dashboard, dev }: ServeOptions): DashboardMode {
  if (!dashboard) return 'none';
  return dev ? 'development' : 'production';
}

/** The listeners stay, because Ctrl-C under npm arrives twice and the second must not cut the drain short. */
function stopSignal(): Promise<unknown> {
  return new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));
}
