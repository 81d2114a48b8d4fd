import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { NONCE_HEADER, PAGE_HEADER } from '../../protocol/paths.ts';

export type PageSecurity = { origin: string; dev: boolean };

/** Only scripts and style sheets that the server sent, or that those loaded, run. Development needs eval and inline styles. */
function contentSecurityPolicy(nonce: string, dev: boolean): string {
  return [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${dev ? " 'unsafe-eval'" : ''}`,
    `style-src 'self' ${dev ? "'unsafe-inline'" : `'nonce-${nonce}'`}`,
    // React writes `style` props as attributes, which cannot carry a nonce, and cannot select or run anything.
    "style-src-attr 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "frame-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}

/** Sets a page's security headers, and overwrites the request's headers that tell Next its nonce and its address. */
export function securePage(request: IncomingMessage, response: ServerResponse, { origin, dev }: PageSecurity): void {
  const nonce = randomBytes(16).toString('base64');
  const policy = contentSecurityPolicy(nonce, dev);
  // Next adds this parameter to a navigation inside the app.
  const page = request.url?.replace(/[?&]_rsc(=[\w-]*)?$/, '');
  Object.assign(request.headers, {
    'content-security-policy': policy,
    [NONCE_HEADER]: nonce,
    [PAGE_HEADER]: page,
  });
  response
    .setHeader('content-security-policy', policy)
    .setHeader('x-frame-options', 'DENY')
    .setHeader('x-content-type-options', 'nosniff')
    .setHeader('referrer-policy', 'same-origin')
    .setHeader('cross-origin-opener-policy', 'same-origin')
    .setHeader('cross-origin-resource-policy', 'same-origin');
  if (origin.startsWith('https:')) response.setHeader('strict-transport-security', 'max-age=31536000');
}
