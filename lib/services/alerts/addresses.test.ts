import fc from 'fast-check';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startReceiver } from '../../api/testing/receiver.ts';
import { AddressPolicy, isRange } from './addresses.ts';
import { post } from './post.ts';

const resolvingTo =
  (...addresses) =>
  async () =>
    addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 }));

describe('the policy, which opens no connection', () => {
  const policy = new AddressPolicy();

  test.each(
    `0.0.0.0 127.0.0.1 10.1.2.3 172.31.0.1 192.168.0.1 169.254.169.254 100.100.100.200 168.63.129.16 192.0.0.192
     224.0.0.1 255.255.255.255 :: ::1 fe80::1 fec0::1 fd00:ec2::254 ::ffff:10.0.0.1 ::7f00:1 64:ff9b::a00:1 2002:a00:1::`.split(
      /\s+/,
    ),
  )('refuses %s', (address) => expect(policy.permits(address)).toBe(false));

  test.each(['93.184.215.14', '172.32.0.1', '2606:4700::1'])('permits %s', (address) =>
    expect(policy.permits(address)).toBe(true),
  );

  test.each(['http://2130706433/', 'http://0x7f.1/', 'http://127.1/', 'http://[::ffff:7f00:1]/'])(
    'sees through the spelling %s',
    (url) => expect(policy.refusesLiteral(new URL(url))).toBe(true),
  );

  test('judges an IPv4 address the same in its IPv6 form', () => {
    const property = fc.property(
      fc.ipV4(),
      (address) => policy.permits(`::ffff:${address}`) === policy.permits(address),
    );
    fc.assert(property, { seed: 5 });
  });

  test('opens only what the operator lists', () => {
    const opened = new AddressPolicy(['10.1.0.0/16', '::1']);
    const addresses = ['10.1.9.9', '::1', '10.2.0.1', '127.0.0.1'];
    expect(addresses.map((address) => opened.permits(address))).toEqual([true, true, false, false]);
    expect(['10.0.0.0/8', '::1', '10', 'true', '10.0.0.0/33'].map(isRange)).toEqual([true, true, false, false, false]);
  });

  test("drops a name's private addresses", async () => {
    const mixed = new AddressPolicy([], resolvingTo('10.0.0.1', '93.184.215.14'));
    expect(await mixed.resolve('hooks.test')).toEqual([{ address: '93.184.215.14', family: 4 }]);
  });
});

const receiver = await startReceiver();
afterAll(() => receiver.close());

describe('posting, to a receiver on loopback', () => {
  const named = receiver.url.replace('127.0.0.1', 'hooks.test');
  const send = (url, allowed, timeoutMs?) =>
    post({ url, headers: {}, body: '{}' }, new AddressPolicy(allowed, resolvingTo('127.0.0.1')), timeoutMs);

  test('is refused, by address and by name, unless the operator allows it', async () => {
    for (const url of [receiver.url, named]) expect((await send(url, [])).error).toContain('HEARSAY_ALERT_ALLOW');
    expect(receiver.received).toEqual([]);
    expect(await send(named, ['127.0.0.1'])).toEqual({ status: 200 });
  });

  test('follows no redirect', async () => {
    receiver.answer = { status: 307, headers: { location: `${receiver.url}/elsewhere` } };
    expect(await send(receiver.url, ['127.0.0.1'])).toEqual({ status: 307 });
    expect(receiver.received.map(({ path }) => path)).not.toContain('/elsewhere');
  });

  test.each([
    ['120', 120],
    ['Sat, 02 Jan 2027 12:02:00 GMT', 120],
    ['Sat, 02 Jan 2027 11:00:00 GMT', undefined],
    ['soon', undefined],
  ])('reads a Retry-After of %s', async (header, retryAfterSeconds) => {
    vi.setSystemTime('2027-01-02T12:00:00Z');
    onTestFinished(() => void vi.useRealTimers());
    receiver.answer = { status: 503, headers: { 'retry-after': header } };
    expect(await send(receiver.url, ['127.0.0.1'])).toEqual({ status: 503, retryAfterSeconds });
  });

  test('gives up on a receiver that never answers', async () => {
    receiver.answer = null;
    expect(await send(receiver.url, ['127.0.0.1'], 50)).toEqual({ error: 'No answer within 0.05 s.' });
  });
});
