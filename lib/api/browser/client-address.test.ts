import fc from 'fast-check';
import { expect, test } from 'vitest';
import { clientAddress } from './client-address.ts';

test.each([
  ['::ffff:8.8.8.8', undefined, '8.8.8.8'],
  ['127.0.0.1', undefined, undefined],
  ['127.0.0.1', '8.8.8.8, 10.0.0.7', '8.8.8.8'],
  ['127.0.0.1', '8.8.8.8, nonsense', undefined],
  ['::1', '2606:4700:1:2:3:4:5:6', '2606:4700:1:2::'],
  ['9.9.9.9', '8.8.8.8', '8.8.8.8'],
])('from %s, for %s, is %s', (peer, forwardedFor, address) => {
  expect(clientAddress(peer, forwardedFor, ['9.9.9.0/24', '2001:db8::/32'])).toBe(address);
});

test('nothing that a client writes changes its address', () => {
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.ipV4(), fc.ipV6()), (forged) => {
      expect([clientAddress('8.8.8.8', forged), clientAddress('10.0.0.1', `${forged}, 8.8.8.8`)]).toEqual([
        '8.8.8.8',
        '8.8.8.8',
      ]);
    }),
    { seed: 1 },
  );
});
