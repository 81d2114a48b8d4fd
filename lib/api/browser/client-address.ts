import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const PRIVATE = new Set(['loopback', 'private', 'uniqueLocal', 'linkLocal', 'carrierGradeNat']);

function mayBeProxy(address: Address, trustedProxies: string[]): boolean {
  const isWithin = ([base, bits]: [Address, number]): boolean =>
    base.kind() === address.kind() && address.match(base, bits);
  return PRIVATE.has(address.range()) || trustedProxies.some((range) => isWithin(ipaddr.parseCIDR(range)));
}

/**
 * The nearest address that cannot be one of the operator's proxies. A client writes the left of `X-Forwarded-For`, so
 * that is read from the right, and only as far as proxies wrote it. One subscriber has a whole IPv6 /64.
 */
export function clientAddress(
  peer: string | undefined,
  forwardedFor: string | undefined,
  trustedProxies: string[] = [],
): string | undefined {
  for (const hop of [peer ?? '', ...(forwardedFor?.split(',').reverse() ?? [])].map((text) => text.trim())) {
    if (!ipaddr.isValid(hop)) return undefined;
    const address = ipaddr.process(hop);
    if (mayBeProxy(address, trustedProxies)) continue;
    return address.kind() === 'ipv4'
      ? address.toString()
      : ipaddr.IPv6.networkAddressFromCIDR(`${address}/64`).toString();
  }
  return undefined;
}
