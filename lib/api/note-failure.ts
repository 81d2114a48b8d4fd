import type { Context } from 'hono';
import { ERROR_STATUS, HearsayError } from '../protocol/errors.ts';
import type { Channel } from '../protocol/ingestion.ts';
import { hashToken } from '../services/access/token.ts';
import type { Caller } from '../services/caller.ts';
import type { Sender } from '../services/intake/intake.ts';
import { isUnavailable } from '../store/database/unavailable.ts';
import { NO_PROJECT } from '../store/intake/write.ts';
import { callerOf } from './authenticate.ts';
import type { Server } from './route.ts';

const STRANGER: Sender = { project: { id: NO_PROJECT }, actor: { name: '' } };

function describe(error: unknown): { status: number; reason: string } {
  if (error instanceof HearsayError) return { status: ERROR_STATUS[error.code], reason: error.message };
  if (isUnavailable(error)) return { status: 503, reason: 'The database could not be reached or written.' };
  return { status: 500, reason: `The server failed, and allowed nothing: ${String(error)}` };
}

/** A key that once worked names its project. Any other sender is a stranger, of whose request no text is kept. */
async function identify(http: Context, { services }: Server): Promise<{ sender: Sender; reason: string }> {
  const header = http.req.header('authorization');
  if (!header) return { sender: STRANGER, reason: 'The request had no Authorization header.' };
  const token = header.match(/^bearer +(.+)$/i)?.[1];
  if (!token) return { sender: STRANGER, reason: 'The Authorization header did not have the form `Bearer <key>`.' };
  const key = await services.database.prisma.key
    .findUnique({ where: { tokenHash: hashToken(token) } })
    .catch(() => null);
  if (!key) return { sender: STRANGER, reason: 'The key is not one that this server issued.' };
  const reason = key.revokedAt ? 'The key has been revoked.' : 'The key is no longer valid.';
  return { sender: { project: { id: key.projectId }, actor: key }, reason };
}

/** Puts a request that failed as a whole on the ingestion page. `caller` is unset if it failed before its key was known. */
export async function noteFailure(
  { http, channel, caller }: { http: Context; channel: Channel; caller?: Caller },
  error: unknown,
  server: Server,
): Promise<void> {
  const { status, ...described } = describe(error);
  const { sender, reason } =
    !caller && status === 401
      ? await identify(http, server)
      : {
          sender: caller ?? STRANGER,
          reason: caller || status === 503 ? described.reason : 'The sender could not be authenticated.',
        };
  const source = caller && channel === 'import' ? http.req.query('name') : undefined;
  server.services.intake.note(sender, { channel, source, refused: [{ where: `whole request (${status})`, reason }] });
}

const STRAY_EXPORTS: [path: RegExp, reason: string][] = [
  [
    /.\/v1\/traces\/?$/,
    'Traces were sent to a longer path than /v1/traces. OTEL_EXPORTER_OTLP_ENDPOINT adds that path itself; OTEL_EXPORTER_OTLP_TRACES_ENDPOINT does not.',
  ],
  [
    /\/v1\/(?:logs|metrics)$/,
    'Logs or metrics were sent, and Hearsay takes only traces. Set OTEL_EXPORTER_OTLP_TRACES_ENDPOINT, and not OTEL_EXPORTER_OTLP_ENDPOINT.',
  ],
];

/** An exporter with a slightly wrong address gets a 404, and drops its spans without a word. */
export async function noteStrayExport(http: Context, server: Server): Promise<void> {
  const reason = http.req.method === 'POST' && STRAY_EXPORTS.find(([path]) => path.test(http.req.path))?.[1];
  if (!reason) return;
  const sender = await callerOf(http, server).catch(() => STRANGER);
  server.services.intake.note(sender, { channel: 'otlp', refused: [{ where: 'whole request (404)', reason }] });
}
