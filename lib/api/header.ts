import type { IncomingMessage } from 'node:http';
import type { Context } from 'hono';

/** From Node's own request where there is one, which spares a decision the building of `Headers`. `name` is in lower case. */
export function headerOf(http: Context, name: string): string | undefined {
  const incoming: IncomingMessage | undefined = http.env?.incoming;
  return incoming ? incoming.headers[name]?.toString() : http.req.header(name);
}
