import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openDatabase } from './open.ts';
import { assertSupported, connectPostgres, describePostgres } from './postgres.ts';
import { scratchPostgres } from './scratch.ts';
import { isUnavailable } from './unavailable.ts';

const server = process.env.TEST_DATABASE_URL;

async function loopbackServer(onConnection) {
  const listener = createServer(onConnection).listen(0, '127.0.0.1');
  await once(listener, 'listening');
  onTestFinished(() => listener.close());
  return listener;
}

test('refuses a server older than 15', () => {
  expect(() => assertSupported({ version: 14, encoding: 'UTF8' })).toThrow('Postgres 14. Hearsay needs 15 or later');
});

test('names a server without its credentials', () => {
  expect(describePostgres('postgres://ada:secret@db:5433/audit?password=secret')).toBe('Postgres at db:5433/audit');
  expect(describePostgres('postgres://ada:secret@/audit?host=/run/postgresql')).toBe('Postgres');
});

test('says which server it cannot reach', async () => {
  const { port } = (await loopbackServer((socket) => socket.destroy())).address();
  const error = await connectPostgres(`postgres://ada:secret@127.0.0.1:${port}/audit`).catch((error) => error);
  expect(error.message).toContain(`Cannot connect to Postgres at 127.0.0.1:${port}/audit: `);
  expect(error.message).not.toContain('secret');
});

describe.runIf(server)('on a Postgres server', () => {
  async function location(clause) {
    const location = await scratchPostgres(server, clause);
    onTestFinished(location.remove);
    return location;
  }

  async function open(options) {
    const database = await openDatabase(options);
    onTestFinished(database.close);
    return database;
  }

  test('refuses a database that is not UTF-8', async () => {
    const { url } = await location(`TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'`);
    await expect(connectPostgres(url)).rejects.toThrow('encoding is LATIN1');
  });

  test.each([
    ['off', 'on'],
    ['remote_apply', 'remote_apply'],
  ])('with synchronous_commit %s by default, commits are %s', async (preset, used) => {
    const { url } = await location();
    const admin = await connectPostgres(url);
    await admin.pool.query(`ALTER DATABASE ${new URL(url).pathname.slice(1)} SET synchronous_commit = ${preset}`);
    await admin.close();

    const { pool, close } = await connectPostgres(url);
    onTestFinished(close);
    expect((await pool.query('SHOW synchronous_commit')).rows).toEqual([{ synchronous_commit: used }]);
  });

  test('outlives the loss of idle and checked-out connections', async () => {
    const { pool } = await open(await location());
    const [held, idle, killer] = await Promise.all([pool.connect(), pool.connect(), pool.connect()]);
    const ended = [held, idle].map((client) => new Promise((resolve) => client.once('end', resolve)));
    idle.release();
    await killer.query('SELECT pg_terminate_backend($1), pg_terminate_backend($2)', [held.processID, idle.processID]);
    killer.release();
    await Promise.all(ended);

    await expect(held.query('SELECT 1')).rejects.toSatisfy(isUnavailable);
    held.release();
    expect((await pool.query('SELECT 1 AS n')).rows).toEqual([{ n: 1 }]);
  });

  test('is unavailable to pg and Prisma while the connection is cut, and resumes by itself', async () => {
    const { url, dataDir } = await location();
    const target = new URL(url);
    const sockets = [];
    const proxy = await loopbackServer((socket) => {
      const upstream = connect(Number(target.port || 5432), target.hostname);
      for (const end of [socket, upstream]) sockets.push(end.on('error', () => {}));
      socket.pipe(upstream).pipe(socket);
    });
    const { port } = proxy.address();
    const { pool, prisma } = await open({
      url: Object.assign(new URL(url), { host: `127.0.0.1:${port}` }).href,
      dataDir,
    });
    const calls = [
      () => pool.query('SELECT 1'),
      () => prisma.$queryRaw`SELECT 1`,
      () => prisma.project.count(),
      () => prisma.$transaction((transaction) => transaction.project.count()),
    ];

    const cut = prisma.$transaction(async (transaction) => {
      proxy.close();
      for (const socket of sockets) socket.destroy();
      await transaction.project.count();
    });
    await expect(cut).rejects.toSatisfy(isUnavailable);
    for (const call of calls) await expect(call()).rejects.toSatisfy(isUnavailable);

    proxy.listen(port, '127.0.0.1');
    await vi.waitFor(() => Promise.all(calls.map((call) => call())), 30_000);
  });
});
