import { once } from 'node:events';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { httpJson, httpStatus } from '../index.ts';
import { serve } from '../testing/serve.ts';
import { ANY_FACT, BUILT, hostileSubjects, open, outcome } from '../testing/verifying.ts';

const OUTAGE = { kind: 'resource_unavailable', subject: 'mirror' };

describe('httpStatus', () => {
  it.each([
    [OUTAGE, [503], 503, 'confirmed'],
    [OUTAGE, [503], 200, 'refuted'],
    [OUTAGE, [503], 404, 'inconclusive'],
    [OUTAGE, [503], 401, 'inconclusive'],
    [BUILT, [200], 200, 'confirmed'],
    [BUILT, [200], 404, 'refuted'],
    [BUILT, [200], 500, 'inconclusive'],
  ])('finds %j, which %j confirms, on a %i %s', async (claim, confirms, status, expected) => {
    const { url } = await serve((_, response) => response.writeHead(status).end());
    expect(await outcome(httpStatus({ ...claim, url, confirms }), claim)).toBe(expected);
  });

  it('follows neither a redirect nor the evidence', async () => {
    const elsewhere = vi.fn((_, response) => response.end());
    const location = (await serve(elsewhere)).url;
    const { url } = await serve((_, response) => response.writeHead(302, { location }).end());
    const verifier = httpStatus({ ...BUILT, url, confirms: [200] });
    expect(await outcome(verifier, BUILT, [{ source: location }])).toBe('inconclusive');
    expect(elsewhere).not.toHaveBeenCalled();
  });

  it('counts a refused connection as an outage only when told to', async () => {
    const { server, url } = await serve(() => {});
    await once(server.close(), 'close');
    expect(await outcome(httpStatus({ ...OUTAGE, url, confirms: [503] }), OUTAGE)).toBe('inconclusive');
    expect(await outcome(httpStatus({ ...OUTAGE, url, confirms: ['refused'] }), OUTAGE)).toBe('confirmed');
  });

  it('never takes its own failure for an outage', async () => {
    const { url } = await serve(() => {});
    for (const broken of [url, url.replace('http', 'https'), url.replace('//', '//user:word@'), 'not a URL']) {
      const verifier = httpStatus({ ...OUTAGE, url: broken, confirms: [503, 'refused'] });
      expect(await (await open(verifier, { verifyTimeoutMs: 50 })).claim(OUTAGE)).toBe('inconclusive');
    }
  });

  it('does not let a 404 confirm what the peer named', async () => {
    const { url } = await serve(() => {});
    expect(() => httpStatus({ ...ANY_FACT, url, confirms: [404] })).toThrow('cannot confirm');
  });

  it('asks only for paths beneath its URL, whatever the subject', async () => {
    const asked = [];
    const { url } = await serve((request, response) => response.end(String(asked.push(request.url))));
    const verifier = httpStatus({ ...ANY_FACT, url: `${url}/builds/?view=short`, confirms: [200] });
    const property = fc.asyncProperty(hostileSubjects, async (subject) => {
      asked.length = 0;
      const isConfirmed = (await outcome(verifier, { kind: 'fact', subject })) === 'confirmed';
      expect(asked.map(decodeURIComponent)).toEqual(isConfirmed ? [`/builds/${subject}?view=short`] : []);
      if (isConfirmed) expect(subject.normalize('NFKC')).not.toMatch(/(^|\/)\.*(\/|$)|[%\\?#;]/);
    });
    await fc.assert(property, { seed: 2, numRuns: 300, examples: [['../q1'], ['%2e%2e/q1']] });
    expect(await outcome(verifier, { kind: 'fact', subject: 'main/41' })).toBe('confirmed');
  });
});

describe('httpJson', () => {
  it.each([
    [200, '{"runs":[{"state":"passed"}]}', 'confirmed'],
    [200, '{"runs":[{"state":"failed"}]}', 'refuted'],
    [200, '{"runs":null}', 'inconclusive'],
    [200, '<html>', 'inconclusive'],
    [404, '{"runs":[{"state":"passed"}]}', 'inconclusive'],
    [200, `{"runs":[{"state":"passed"}]}${' '.repeat(100)}`, 'inconclusive'],
  ])('finds a %i with %s %s', async (status, body, expected) => {
    const { url } = await serve(({ headers }, response) => response.writeHead(headers.token ? status : 401).end(body));
    const options = { url, headers: { token: 'secret' }, field: 'runs.0.state', equals: 'passed', maxBytes: 100 };
    expect(await outcome(httpJson({ ...BUILT, ...options }), BUILT)).toBe(expected);
  });
});
