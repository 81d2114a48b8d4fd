import { expect, it } from 'vitest';
import { EXTENSION_URI } from '../protocol/a2a-content.ts';
import { rewriteCard } from './card.ts';

const options = { upstream: new URL('http://inner.test'), publicUrl: 'https://outer.test/a', params: { task: 't' } };

it('leaves a 1.0 card only the interfaces that are guarded, at the proxy', () => {
  const at = (url, protocolBinding, more) => ({ url, protocolBinding, protocolVersion: '1.0', ...more });
  const { card, endpoints } = rewriteCard(
    {
      name: 'Agent',
      supportedInterfaces: [
        at('http://inner.test', 'GRPC'),
        at('http://second.test/rpc', 'JSONRPC'),
        at('http://inner.test/rpc/', 'JSONRPC'),
        at('http://inner.test/rest', 'HTTP+JSON', { tenant: 'red' }),
        at('ws://inner.test', 'JSONRPC'),
        at('http://inner.test/next', 'JSONRPC', { protocolVersion: '2.0' }),
        null,
      ],
      supported_interfaces: [at('http://inner.test/snake', 'JSONRPC')],
      signatures: [{ signature: 'stale' }],
      capabilities: { streaming: true, extensions: [{ uri: 'urn:other' }, { uri: EXTENSION_URI }] },
    },
    options,
  );
  expect(card).toEqual({
    name: 'Agent',
    supportedInterfaces: [
      at('https://outer.test/a/rpc/', 'JSONRPC'),
      at('https://outer.test/a/rest', 'HTTP+JSON', { tenant: 'red' }),
    ],
    capabilities: {
      streaming: true,
      extensions: [{ uri: 'urn:other' }, expect.objectContaining({ uri: EXTENSION_URI, params: { task: 't' } })],
    },
  });
  expect(endpoints.map(({ path }) => path)).toEqual(['/rpc', '/rest', '/rest/red']);
});

it('promotes a guarded interface on a 0.3 card that prefers gRPC', () => {
  const grpc = { url: 'http://named.test:50051', transport: 'GRPC' };
  const additionalInterfaces = [grpc, { url: 'http://named.test/rest', transport: 'HTTP+JSON' }];
  const { card } = rewriteCard({ url: grpc.url, preferredTransport: 'GRPC', additionalInterfaces }, options);
  expect(card).toMatchObject({ url: 'https://outer.test/a/rest', preferredTransport: 'HTTP+JSON' });
  expect(JSON.stringify(card)).not.toMatch(/named|GRPC/);
});
