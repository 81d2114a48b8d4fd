// The limit on guessing passwords. It is counted in the database, so every process shares it.
import { HearsayError } from '../../protocol/errors.ts';
import type { Sql } from '../../store/sql.ts';
import { hashToken } from './token.ts';

export const ATTEMPT_LIMITS = { account: 10, address: 100, minutes: 15 };

export type Attempt = {
  email: string;
  /** The browser has signed in to this account before. Strangers cannot use up its attempts, so cannot lock it out. */
  isKnownBrowser: boolean;
  /** Absent when it may be a proxy's, and so everybody's. */
  address?: string;
};

export class TooManyAttempts extends HearsayError {
  constructor(readonly seconds: number) {
    super('rate_limited', `Too many failed attempts. Try again in ${Math.ceil(seconds / 60)} min.`);
  }
}

function bucketsOf({ email, isKnownBrowser, address }: Attempt): [bucket: string, limit: number][] {
  const account: [string, number] = [`${isKnownBrowser ? 'known' : 'new'} ${hashToken(email)}`, ATTEMPT_LIMITS.account];
  return isKnownBrowser || !address ? [account] : [[`address ${address}`, ATTEMPT_LIMITS.address], account];
}

/** Counts the attempt before `check` runs, so that parallel guesses gain nothing, and refunds it if that succeeds. */
export async function limitAttempts<Result>(sql: Sql, attempt: Attempt, check: () => Promise<Result>): Promise<Result> {
  const buckets = bucketsOf(attempt);
  await sql.query('DELETE FROM sign_in_attempts WHERE resets_at <= now()');
  for (const [bucket, limit] of buckets) {
    const { rows } = await sql.query(
      `INSERT INTO sign_in_attempts AS attempts (bucket, count, resets_at) VALUES ($1, 1, now() + make_interval(mins => $2))
       ON CONFLICT (bucket) DO UPDATE SET count = attempts.count + 1
       RETURNING count, ceil(extract(epoch FROM resets_at - now()))::int AS seconds`,
      [bucket, ATTEMPT_LIMITS.minutes],
    );
    if (rows[0].count > limit) throw new TooManyAttempts(Math.max(1, rows[0].seconds));
  }
  const result = await check();
  for (const [bucket] of buckets)
    await sql.query('UPDATE sign_in_attempts SET count = count - 1 WHERE bucket = $1 AND count > 0', [bucket]);
  return result;
}
