import { z } from 'zod';
import { EXTENSION, EXTENSION_URI } from '../protocol/a2a-content.ts';
import { isJsonObject, type JsonObject } from '../protocol/fields.ts';

const bindingSchema = z
  .string()
  .toUpperCase()
  .pipe(z.enum(['JSONRPC', 'HTTP+JSON']));
export type Binding = z.output<typeof bindingSchema>;

/** `path` has no slash at its end. */
export type Endpoint = { binding: Binding; path: string };

const interfaceSchema = z.object({
  url: z.url({ protocol: /^https?$/ }),
  protocolBinding: bindingSchema.optional(),
  transport: bindingSchema.optional(),
  protocolVersion: z
    .string()
    .regex(/^[01]\b/)
    .optional(),
  tenant: z.string().optional(),
});
type Interface = z.output<typeof interfaceSchema>;

export type CardOptions = { upstream: URL; publicUrl: string; params: JsonObject };

export const withoutEndSlash = (path: string): string => path.replace(/\/$/, '');

const itemsOf = (list: unknown): unknown[] => (Array.isArray(list) ? list : []);

function guardable(interfaces: unknown[]): Interface[] {
  return interfaces
    .flatMap((item) => interfaceSchema.safeParse(item).data ?? [])
    .filter(({ protocolBinding, transport }) => protocolBinding ?? transport);
}

function endpointsOf({ url, protocolBinding, transport, tenant }: Interface): Endpoint[] {
  const endpoint = { binding: (protocolBinding ?? transport) as Binding, path: withoutEndSlash(new URL(url).pathname) };
  if (!tenant || endpoint.binding === 'JSONRPC') return [endpoint];
  return [endpoint, { ...endpoint, path: `${endpoint.path}/${encodeURIComponent(tenant)}` }];
}

/**
 * The card with only the interfaces that the proxy guards, at the proxy's address, and the endpoints that they are.
 * An agent often names itself by another host than the proxy reaches it by, so only their paths are used.
 */
export function rewriteCard(
  original: JsonObject,
  { upstream, publicUrl, params }: CardOptions,
): { card: JsonObject; endpoints: Endpoint[] } {
  const { url, preferredTransport = 'JSONRPC', additionalInterfaces, supportedInterfaces, ...fields } = original;
  const current = guardable(itemsOf(supportedInterfaces));
  const legacy = guardable([{ url, transport: preferredTransport }, ...itemsOf(additionalInterfaces)]);
  // Interfaces on a second server cannot be reached through this one.
  const origins = [...current, ...legacy].map((item) => new URL(item.url).origin);
  const origin = origins.includes(upstream.origin) ? upstream.origin : origins[0];
  const isKept = (item: Interface): boolean => new URL(item.url).origin === origin;
  const moved = (items: Interface[]): Interface[] =>
    items.filter(isKept).map((item) => ({ ...item, url: publicUrl + new URL(item.url).pathname }));

  const [preferred, ...additional] = moved(legacy);
  const capabilities = isJsonObject(fields.capabilities) ? fields.capabilities : {};
  const others = itemsOf(capabilities.extensions).filter((item) => isJsonObject(item) && item.uri !== EXTENSION_URI);
  // A signature would no longer hold, and protobuf's JSON reads the lists in snake case too.
  const kept = Object.entries(fields).filter(([key]) => !/^signatures$|interfaces$|^preferred_transport$/i.test(key));
  const card = {
    ...Object.fromEntries(kept),
    ...(supportedInterfaces !== undefined && { supportedInterfaces: moved(current) }),
    ...(preferred && { url: preferred.url, preferredTransport: preferred.transport, additionalInterfaces: additional }),
    capabilities: { ...capabilities, extensions: [...others, { ...EXTENSION, params }] },
  };
  return { card, endpoints: [...current, ...legacy].filter(isKept).flatMap(endpointsOf) };
}
