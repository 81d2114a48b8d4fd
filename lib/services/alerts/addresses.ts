// Where an alert may go. A project's admin chooses the URL, and must not reach the server's own network with it.
import { promises as dns, type LookupAddress } from 'node:dns';
import ipaddr from 'ipaddr.js';

export type Resolver = (host: string) => Promise<LookupAddress[]>;

type Range = ReturnType<typeof ipaddr.parseCIDR>;

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
/** Azure serves each machine's configuration at an address in public space. */
const AZURE_HOST = '168.63.129.16';

export class RefusedAddress extends Error {
  constructor() {
    super('The address is private or reserved. The operator can allow it with HEARSAY_ALERT_ALLOW.');
  }
}

/** Takes an address or a CIDR range. */
export function isRange(text: string): boolean {
  return ipaddr.isValidCIDR(text) || ipaddr.IPv4.isValidFourPartDecimal(text) || ipaddr.IPv6.isValid(text);
}

function toRange(text: string): Range {
  return ipaddr.parseCIDR(text.includes('/') ? text : `${text}/${text.includes(':') ? 128 : 32}`);
}

export class AddressPolicy {
  private readonly allowed: Range[];

  /** `allowed` are the addresses and ranges that the operator has opened, besides the public internet. */
  constructor(
    allowed: readonly string[] = [],
    private readonly resolver: Resolver = (host) => dns.lookup(host, { all: true }),
  ) {
    this.allowed = allowed.map(toRange);
  }

  permits(text: string): boolean {
    // An IPv4 address in IPv6 form is judged as the IPv4 address that it reaches.
    const address = ipaddr.process(text);
    const isIn = (range: Range): boolean => address.kind() === range[0].kind() && address.match(range);
    if (this.allowed.some(isIn)) return true;
    if (address.range() !== 'unicast') return false;
    return address.kind() === 'ipv6' ? isIn(GLOBAL_IPV6) : address.toString() !== AZURE_HOST;
  }

  /** Whether the URL's host is itself an address, and a refused one. A name is judged each time that it is resolved. */
  refusesLiteral({ hostname }: URL): boolean {
    const host = hostname.replace(/^\[|\]$/g, '');
    return ipaddr.isValid(host) && !this.permits(host);
  }

  /** The addresses of a name that may be connected to. Throws if there are none. */
  async resolve(host: string): Promise<LookupAddress[]> {
    const permitted = (await this.resolver(host)).filter(({ address }) => this.permits(address));
    if (permitted.length === 0) throw new RefusedAddress();
    return permitted;
  }
}
