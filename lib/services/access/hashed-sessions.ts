import type { DBAdapter, Where } from 'better-auth';
import { hashToken } from './token.ts';

type Row = Record<string, unknown>;
type Query = { model: string; where?: Where[]; data?: Row };

const BY_WHERE = ['findOne', 'findMany', 'count', 'update', 'updateMany', 'delete', 'deleteMany'] as const;

/**
 * better-auth stores a session's token as it is, and its secret is in the same database, so a dump would be enough to
 * write a cookie. Through this adapter only the token's hash is stored, while better-auth still sees the token that it
 * gave or asked for.
 */
export function withHashedSessions(adapter: DBAdapter): DBAdapter {
  const hashing: DBAdapter = { ...adapter, transaction: (work) => work(hashing) };
  for (const method of ['create', ...BY_WHERE] as const) {
    const run = adapter[method] as (query: Query) => Promise<unknown>;
    Object.assign(hashing, {
      [method]: (query: Query) => (query.model === 'session' ? runHashed(run, query) : run(query)),
    });
  }
  return hashing;
}

async function runHashed(run: (query: Query) => Promise<unknown>, query: Query): Promise<unknown> {
  const token = query.data?.token ?? query.where?.find(({ field }) => field === 'token')?.value;
  if (typeof token !== 'string') return run(query);
  const stored = hashToken(token);
  const result = await run({
    ...query,
    data: query.data && { ...query.data, token: stored },
    where: query.where?.map((clause) => (clause.field === 'token' ? { ...clause, value: stored } : clause)),
  });
  const restore = (row: unknown): unknown => ((row as Row | null)?.token === stored ? { ...(row as Row), token } : row);
  return Array.isArray(result) ? result.map(restore) : restore(result);
}
