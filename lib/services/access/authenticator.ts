import { HearsayError } from '../../protocol/errors.ts';
import type { Services } from '../services.ts';
import { type BetterAuth, createBetterAuth, type OidcSettings } from './better-auth.ts';
import { newToken } from './token.ts';

export type SignInSettings = {
  oidc?: OidcSettings;
  /** Address ranges, besides the private ones, whose `X-Forwarded-For` is believed. */
  trustedProxies?: string[];
};

/** Keeps the first success, and tries again after a failure. */
function lazy<Value>(make: () => Promise<Value>): () => Promise<Value> {
  let made: Promise<Value> | undefined;
  return () => {
    made ??= make().catch((error) => {
      made = undefined;
      throw error;
    });
    return made;
  };
}

/** This process's way to sign people in. */
export class Authenticator {
  constructor(
    private readonly services: Services,
    private readonly origin: string,
    readonly settings: SignInSettings,
  ) {}

  /** Signs cookies. It is in the database, so that processes agree; no session can be made from it. */
  readonly secret: () => Promise<string> = lazy(async () => {
    const { secret } = this.services.database.prisma;
    await secret.createMany({ data: { name: 'cookies', value: newToken('hsc') }, skipDuplicates: true });
    return (await secret.findUniqueOrThrow({ where: { name: 'cookies' } })).value;
  });

  readonly local: () => Promise<BetterAuth> = lazy(() => this.create());

  /** Apart from `local`, because it waits for the provider, and passwords must work while that is down. */
  readonly singleSignOn: () => Promise<BetterAuth> = lazy(async () => {
    if (!this.settings.oidc) throw new HearsayError('not_found', 'Single sign-on is not set up on this server.');
    return this.create(this.settings.oidc);
  });

  private async create(oidc?: OidcSettings): Promise<BetterAuth> {
    return createBetterAuth({ services: this.services, origin: this.origin, secret: await this.secret(), oidc });
  }
}
