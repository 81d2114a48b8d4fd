// A running server holds the embedded database's lock, so `hearsay recover` asks it through a socket in that folder.
// Only the server's user can enter the folder, and that user could as well open the database.
import { once } from 'node:events';
import { rm } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { emailSchema } from '../../protocol/people.ts';
import { createRecoveryLink, type Recovery } from '../../services/access/links.ts';
import type { Database } from '../../store/database/open.ts';

const recoverySchema = z.union([z.object({ email: emailSchema }), z.object({ project: z.string() })]);
type Reply = { url: string } | { error: string };

/** The least that a system allows. A longer path is cut short, which would put the socket outside the folder. */
const MAX_PATH_BYTES = 103;

function socketPath(dataDir: string): string | undefined {
  const path = join(dataDir, 'socket');
  return Buffer.byteLength(path) <= MAX_PATH_BYTES ? path : undefined;
}

/** Call it holding the folder's lock, which shows that a socket left there is a dead server's. */
export async function serveRecovery(
  database: Database,
  dataDir: string,
  origin: string,
): Promise<{ close(): Promise<void> }> {
  const server = createServer({ allowHalfOpen: true }, async (socket) => {
    socket.on('error', () => {});
    const reply: Reply = await json(socket.iterator({ destroyOnReturn: false }))
      .then(async (asked) => ({ url: origin + (await createRecoveryLink(database, recoverySchema.parse(asked))) }))
      .catch((error: Error) => ({ error: error.message }));
    socket.end(JSON.stringify(reply));
  });
  const path = socketPath(dataDir);
  if (path) {
    await rm(path, { force: true });
    // Some file systems hold no sockets. The command then asks for the server to be stopped.
    await once(server.listen(path), 'listening').catch(() => {});
  }
  return { close: async () => void server.close() };
}

/** The link, or undefined if no server is listening there. */
export async function askRunningServer(dataDir: string, recovery: Recovery): Promise<string | undefined> {
  const path = socketPath(dataDir);
  const socket = path && connect(path);
  if (!socket || !(await once(socket, 'connect').catch(() => false))) return undefined;
  const reply = (await json(socket.end(JSON.stringify(recovery)))) as Reply;
  if ('error' in reply) throw new Error(reply.error);
  return reply.url;
}
