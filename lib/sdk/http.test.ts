import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { HttpClient } from './http.ts';
import { serve } from './testing/serve.ts';

async function clientOf(handler, options) {
  return new HttpClient({ url: (await serve(handler)).url, key: 'secret', ...options });
}

const echo = async (request, response) =>
  response.end(JSON.stringify({ url: request.url, key: request.headers.authorization, body: await text(request) }));

afterEach(() => vi.unstubAllEnvs());

describe('HttpClient', () => {
  it('takes its address and key from the environment', async () => {
    vi.stubEnv('HEARSAY_URL', `${(await serve(echo)).url}/behind-a-proxy/`);
    vi.stubEnv('HEARSAY_KEY', 'secret\r\n');
    expect(await new HttpClient().call('POST', '/api', { a: 1 })).toEqual({
      url: '/behind-a-proxy/api',
      key: 'Bearer secret',
      body: '{"a":1}',
    });
  });

  it('defaults to the local server', () => {
    expect(new HttpClient({ url: '', key: 'secret' }).url).toBe('http://127.0.0.1:3000');
  });

  it('sends bytes as they are', async () => {
    const client = await clientOf(echo);
    expect((await client.call('POST', '/api', Buffer.from('a\r\nb'))).body).toBe('a\r\nb');
  });

  it('follows a list to its last page', async () => {
    const pages = { '/list?a=1': { items: [1], next: 'x&y' }, '/list?a=1&cursor=x%26y': { items: [2], next: null } };
    const client = await clientOf((request, response) => response.end(JSON.stringify(pages[request.url])));
    const items = [];
    for await (const item of client.list('/list?a=1')) items.push(item);
    expect(items).toEqual([1, 2]);
  });

  it("throws the API's error", async () => {
    const error = { code: 'invalid_input', message: 'role: is required', path: 'role' };
    const client = await clientOf((_, response) => response.writeHead(400).end(JSON.stringify({ error })));
    await expect(client.call('GET', '/api')).rejects.toMatchObject({ name: 'HearsayError', ...error });
  });

  it.each([
    [200, {}, 'internal', /answered 200, but not as Hearsay/],
    [502, {}, 'unavailable', /answered 502/],
    [301, { location: '/elsewhere' }, 'internal', /redirects to \/elsewhere/],
  ])('says when something else answers %i', async (status, headers, code, message) => {
    const client = await clientOf((_, response) => response.writeHead(status, headers).end('<html>'));
    await expect(client.call('GET', '/api')).rejects.toMatchObject({ code, message: expect.stringMatching(message) });
  });

  it('gives up on an answer that never ends', async () => {
    const client = await clientOf((_, response) => response.write('{'), { timeoutMs: 50 });
    await expect(client.call('GET', '/api')).rejects.toThrow('did not answer within 0.05 s');
  });

  it('says what to do when the server has stopped', async () => {
    const { server, url } = await serve(echo);
    await once(server.close(), 'close');
    await expect(new HttpClient({ url, key: 'secret' }).call('GET', '/api')).rejects.toThrow(
      /ECONNREFUSED.*hearsay serve.*HEARSAY_URL/,
    );
  });

  it.each([
    [{ key: '' }, /Set HEARSAY_KEY/],
    [{ key: '“secret”' }, /Copy the key again/],
    [{ key: 'secret', url: 'localhost:3000' }, /HEARSAY_URL must be an http or https address/],
  ])('refuses the settings %j', (options, message) => {
    expect(() => new HttpClient(options)).toThrow(message);
  });
});
