import { randomUUID } from 'node:crypto';
import { PROJECT_HEADER } from '../../protocol/paths.ts';
import { type Answer, Client } from './scratch-api.ts';

export const PASSWORD = 'a password of the tests';

export const tokenOf = (url: string): string => new URL(url, 'http://link').searchParams.get('token') ?? '';

/** A client that keeps cookies, and sends what the dashboard's pages send. */
export class Browser extends Client {
  email = '';

  constructor(
    server: Client,
    project = 'default',
    private readonly cookies: Map<string, string> = new Map(),
  ) {
    super(server.api, { [PROJECT_HEADER]: project, 'content-type': 'application/json' });
  }

  /** Someone whom `admin` has invited, and who has made an account. */
  static async join(admin: Client, role: string, email = `${randomUUID()}@example.com`): Promise<Browser> {
    const { url } = await admin.ok('POST', 'invitations', { email, role });
    const browser = new Browser(admin);
    const { slug } = await browser.ok('POST', 'invitation/sign-up', {
      token: tokenOf(url),
      name: role,
      password: PASSWORD,
    });
    return Object.assign(browser.in(slug), { email });
  }

  static async byLink(admin: Client): Promise<Browser> {
    const browser = new Browser(admin);
    await browser.call('GET', (await admin.ok('POST', 'sign-in-links')).url);
    return browser;
  }

  get cookie(): string {
    return [...this.cookies].map((pair) => pair.join('=')).join('; ');
  }

  /** The same browser, on another project or another server. */
  in(project: string, server: Client = this): Browser {
    return new Browser(server, project, this.cookies);
  }

  async id(): Promise<string> {
    return (await this.ok('GET', 'session')).user.id;
  }

  signIn(email: string, password: string = PASSWORD, headers?: Record<string, string>): Promise<Answer> {
    return this.call('POST', 'session', { email, password }, headers);
  }

  override async call(
    method: string,
    path: string,
    body?: unknown,
    headers: Record<string, string> = {},
  ): Promise<Answer> {
    const answer = await super.call(method, path, body, { cookie: this.cookie, ...headers });
    for (const cookie of answer.headers.getSetCookie()) {
      const [name = '', value = ''] = cookie.split(/[=;]/);
      if (value) this.cookies.set(name, value);
      else this.cookies.delete(name);
    }
    return answer;
  }
}
