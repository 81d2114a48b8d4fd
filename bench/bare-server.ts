// The baseline for a decision: a `node:http` handler that commits one row, on the same kind of database.
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { scratchDatabase } from '../lib/store/database/scratch.ts';

const database = await scratchDatabase();
await database.pool.query('CREATE TABLE bare (id bigserial PRIMARY KEY, body text NOT NULL)');

const server = createServer((request, response) => {
  const chunks: Buffer[] = [];
  request.on('data', (chunk) => chunks.push(chunk));
  request.on('end', async () => {
    await database.pool.query('INSERT INTO bare (body) VALUES ($1)', [Buffer.concat(chunks).toString()]);
    response.end('{}');
  });
}).listen(0, '127.0.0.1', () => process.send?.((server.address() as AddressInfo).port));

process.on('disconnect', () => database.close().finally(() => process.exit()));
