import type { Context } from 'hono';
import { getSignedCookie } from 'hono/cookie';
import { serializeSigned } from 'hono/utils/cookie';
import type { z } from 'zod';
import { HearsayError, parseInput } from '../../protocol/errors.ts';
import { trimJson } from '../../protocol/json-text.ts';
import { parseJson } from '../../protocol/json-value.ts';
import { limitAttempts } from '../../services/access/attempts.ts';
import { type AuthEndpoint, cookieName, type SessionStart } from '../../services/access/better-auth.ts';
import { type Person, sweepExpired } from '../../services/access/sessions.ts';
import { hashToken } from '../../services/access/token.ts';
import type { Hold } from '../../services/pace/memory-budget.ts';
import { personOf, refuseOtherSites } from '../authenticate.ts';
import { readBody } from '../body.ts';
import type { Server } from '../route.ts';
import { clientAddress } from './client-address.ts';

const BODY_BYTES = 16 * 1024;
const KNOWN_BROWSER_SECONDS = 365 * 24 * 60 * 60;

/** A route that belongs to no project and takes no key. A handler returns a `Response`, or a value to send as JSON. */
export type BrowserRoute = {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  path: string;
  handle: (visit: Visit, server: Server) => Promise<unknown>;
};

/** One request to such a route, and the cookies that its answer will set. */
export class Visit {
  readonly cookies: string[] = [];

  constructor(
    readonly http: Context,
    private readonly server: Server,
    private readonly hold: Hold,
  ) {}

  /** No form can send this type, and no other site's script without a preflight, which is never granted. */
  async body<Schema extends z.ZodType>(schema: Schema): Promise<z.output<Schema>> {
    refuseOtherSites(this.http);
    if (!/^application\/json\s*(;|$)/i.test(this.http.req.header('content-type') ?? ''))
      throw new HearsayError('forbidden', 'Send the body as `Content-Type: application/json`.');
    return parseInput(schema, parseJson(trimJson(await readBody(this.http, BODY_BYTES, this.hold))));
  }

  person(): Promise<Person> {
    return personOf(this.http, this.server);
  }

  /** The person, if they have proved that the account is theirs. A sign-in link proves only access to one project. */
  async owner(): Promise<Person & { email: string }> {
    const { email, ...person } = await this.person();
    if (person.byLink || email === null)
      throw new HearsayError('forbidden', 'A sign-in link cannot do this. Sign in with your own password.');
    return { ...person, email };
  }

  /** Calls better-auth as this browser, and keeps the cookies that it sets. */
  async call<Body, Answer>(endpoint: AuthEndpoint<Body, Answer>, body: NoInfer<Body>): Promise<Answer> {
    const { headers, response } = await endpoint({ body, headers: this.http.req.raw.headers, returnHeaders: true });
    this.cookies.push(...headers.getSetCookie());
    return response;
  }

  async startSession(start: SessionStart, email?: string): Promise<void> {
    await sweepExpired(this.server.services.database);
    await this.call((await this.server.authenticator.local()).api.startSession, start);
    if (email) await this.rememberBrowser(email);
  }

  /** Runs a check of a password under the limit on guesses. `refusal` stands for better-auth's, which say too much. */
  async tryPassword(email: string, check: () => Promise<unknown>, refusal: HearsayError): Promise<void> {
    const { services, authenticator, origin } = this.server;
    const known = await getSignedCookie(this.http, await authenticator.secret(), cookieName(origin, 'browser'));
    const address = clientAddress(
      this.http.env?.incoming?.socket.remoteAddress,
      this.http.req.header('x-forwarded-for'),
      authenticator.settings.trustedProxies,
    );
    await limitAttempts(services.database.pool, { email, address, isKnownBrowser: known === hashToken(email) }, () =>
      check().catch((error: { statusCode?: number }) => {
        throw error.statusCode === 400 || error.statusCode === 401 ? refusal : error;
      }),
    );
    await sweepExpired(services.database);
    await this.rememberBrowser(email);
  }

  private async rememberBrowser(email: string): Promise<void> {
    const { authenticator, origin } = this.server;
    const secure = origin.startsWith('https:');
    const options = { path: '/', httpOnly: true, sameSite: 'Strict', secure, maxAge: KNOWN_BROWSER_SECONDS } as const;
    const name = cookieName(origin, 'browser');
    this.cookies.push(await serializeSigned(name, hashToken(email), await authenticator.secret(), options));
  }
}
