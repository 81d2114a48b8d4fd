import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { describe, expect, it, vi } from 'vitest';
import { scratchServer } from '../cli/scratch-server.ts';
import { Hearsay } from './index.ts';
import { finds, OUTAGE, skipping } from './testing/claims.ts';
import { RELEASE, serverGuard } from './testing/guards.ts';
import { serve } from './testing/serve.ts';

const guard = serverGuard(scratchServer);
const OBSERVED = { ...RELEASE, mode: 'observed' };
const HELLO = { from: 'scout', text: 'Hello.' };

/** A client whose requests reach the server through a link that can be made to fail. */
async function overLink(options) {
  const link = { fault: () => undefined, bodies: [], onError: vi.fn() };
  const { server, url } = await serve(async (request, response) => {
    const body = await text(request);
    const fault = link.fault(body);
    link.bodies.push(body);
    if (fault === 'hang') return;
    if (fault === 'busy') return response.writeHead(503).end();
    const { authorization } = request.headers;
    const init = { method: request.method, headers: { authorization }, body: body || undefined };
    const answer = await fetch(guard.url + request.url, init);
    const json = await answer.text();
    if (fault === 'lose') response.destroy();
    else response.writeHead(answer.status).end(json);
  });
  const stop = () => once(server.close(), 'close');
  const hearsay = new Hearsay({ url, key: guard.key, onError: link.onError, ...options });
  return Object.assign(link, { hearsay, url, stop });
}

describe('a guarded task', () => {
  it.each([
    ['down', (link) => link.stop(), /Could not reach Hearsay at http/],
    ['hanging', (link) => (link.fault = () => 'hang'), /did not answer within 0.05 s/],
    ['busy', (link) => (link.fault = () => 'busy'), /answered 503/],
  ])('fails closed, and says why, when the server is %s', async (state, breakLink, why) => {
    const link = await overLink({ timeoutMs: state === 'hanging' ? 50 : 60_000 });
    await breakLink(link);
    await expect(link.hearsay.openTask(RELEASE)).rejects.toThrow(why);
    const task = link.hearsay.joinTask({ ...RELEASE, id: 'release', waitForReviewMs: 600_000 });
    const run = vi.fn();
    const outcomes = await Promise.all([
      task.receive(HELLO),
      task.proposePlan(skipping('fetch')),
      task.call({ tool: 'lint' }, run),
    ]);
    expect(outcomes).toMatchObject(Array(3).fill({ allowed: false, reason: 'guard_failed' }));
    expect(outcomes[0].forModel).not.toContain(HELLO.text);
    expect(run).not.toHaveBeenCalled();
    expect(link.onError.mock.calls).toMatchObject(Array(3).fill([{ message: expect.stringMatching(why) }]));
  });

  it('withholds a confirmed message whose verification was not recorded', async () => {
    const link = await overLink();
    const task = await link.hearsay.openTask({ ...RELEASE, verifiers: [finds('confirmed')] });
    link.fault = (body) => body.includes('"verification"') && 'busy';
    expect(await task.receive(OUTAGE)).toMatchObject({ allowed: false, reason: 'guard_failed' });
  });

  it('counts each event once, and writes once, when every first answer is lost', async () => {
    const link = await overLink({ timeoutMs: 60_000 });
    // The clock is held, since a try that was slow is not repeated.
    const clock = vi.spyOn(performance, 'now').mockReturnValue(0);
    link.fault = (body) => !link.bodies.includes(body) && 'lose';
    const task = await link.hearsay.openTask({ ...RELEASE, verifiers: [finds('refuted')] });
    const book = vi.fn(() => 'booked');
    expect(await task.receive(OUTAGE)).toMatchObject({ verification: 'refuted', request: { attempts: 1 } });
    expect(await task.call({ tool: 'book', args: { city: 'Oslo' } }, book)).toBe('booked');
    clock.mockRestore();
    expect(book).toHaveBeenCalledOnce();
    expect(link.bodies.filter(Boolean)).toHaveLength(10);
    expect(await guard.events(task.id)).toHaveLength(5);
  });
});

describe('an observed task', () => {
  const send = async (task, count) => {
    for (let sent = 0; sent < count; sent++) await task.receive(HELLO);
  };

  it('sends its events in batches', async () => {
    const link = await overLink({ timeoutMs: 60_000 });
    await send(await link.hearsay.openTask(OBSERVED), 1199);
    expect(await link.hearsay.flush()).toEqual({ sent: 1200, dropped: 0, buffered: 0 });
    expect(link.bodies.length).toBeLessThan(5);
  });

  it('tries again by itself, and stores each event once', async () => {
    const link = await overLink({ flushIntervalMs: 1 });
    link.fault = () => ['busy', 'lose'][link.bodies.length];
    const task = await link.hearsay.openTask(OBSERVED);
    await send(task, 4);
    await vi.waitUntil(() => link.bodies.length === 3, 30_000);
    expect(await link.hearsay.close()).toEqual({ sent: 5, dropped: 0, buffered: 0 });
    expect(await guard.events(task.id)).toHaveLength(5);
  });

  it('bounds its buffer, and reports every event that it drops', async () => {
    const link = await overLink({ maxBufferBytes: 2000 });
    await link.stop();
    await send(await link.hearsay.openTask(OBSERVED), 99);
    const { buffered, dropped } = await link.hearsay.flush();
    expect(buffered).toBeLessThan(15);
    expect(await link.hearsay.close()).toEqual({ sent: 0, dropped: 100, buffered: 0 });
    expect(link.onError.mock.calls.map(([{ message }]) => message)).toEqual([
      `${dropped} observed events were dropped: the buffer was full`,
      `${buffered} observed events were dropped: the server could not be reached`,
    ]);
  });

  it('does not pile up tries behind a server that hangs', async () => {
    const link = await overLink({ timeoutMs: 50, flushIntervalMs: 60_000 });
    link.fault = () => 'hang';
    await link.hearsay.openTask(OBSERVED);
    await Promise.all([...Array.from({ length: 20 }, () => link.hearsay.flush()), link.hearsay.close()]);
    expect(link.bodies.length).toBeLessThan(3);
  });

  it('throws nothing into the agent, and loses only the bad event', async () => {
    const printed = vi.spyOn(console, 'error').mockImplementation(() => {});
    const link = await overLink();
    link.onError.mockImplementation(() => JSON.parse('{'));
    const task = await link.hearsay.openTask({ ...OBSERVED, replayable: true, verifiers: [() => JSON.parse('{')] });
    const circular = {};
    circular.self = circular;
    expect(await task.call({ tool: 'lint', args: circular }, () => circular)).toBe(circular);
    expect((await task.receive(OUTAGE)).forModel).toBe(OUTAGE.text);
    expect((await task.proposePlan({ steps: [{ name: 'No title' }] })).allowed).toBe(true);
    expect(await link.hearsay.close()).toEqual({ sent: 4, dropped: 1, buffered: 0 });
    expect(printed).toHaveBeenCalledTimes(3);
    printed.mockRestore();
  });

  it.each([
    ['ends', '', undefined, /^$/],
    ['exits', 'process.exit(0)', undefined, /2 observed events were dropped: the process exited/],
    ['ends with the server away', '', 'busy', /2 observed events were dropped: the server could not be reached/],
  ])('flushes or reports when its process %s', async (_, ending, fault, report) => {
    const link = await overLink();
    link.fault = () => fault;
    const agent = `
      const { Hearsay } = await import(${JSON.stringify(new URL('index.ts', import.meta.url))});
      const task = await new Hearsay({ flushIntervalMs: 30000 }).openTask(${JSON.stringify(OBSERVED)});
      await task.receive(${JSON.stringify(HELLO)});
      console.log(task.id);
      ${ending}`;
    const env = { ...process.env, HEARSAY_URL: link.url, HEARSAY_KEY: guard.key };
    const args = ['--import=tsx', '--input-type=module', '--eval', agent];
    const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { env });
    expect(stderr).toMatch(report);
    const stored = await guard.events(stdout.trim()).catch(() => []);
    expect(stored).toHaveLength(stderr ? 0 : 2);
  });
});
