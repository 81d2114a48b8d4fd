import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { scratchServer } from '../cli/scratch-server.ts';
import { play, randomMoves } from '../guard/testing/random-run.ts';
import { STEPS } from '../guard/testing/sample.ts';
import { TestTask } from '../guard/testing/test-task.ts';
import { generateSigningKeys, Refusal, textForModel } from './index.ts';
import { finds, OUTAGE, skipping } from './testing/claims.ts';
import { localGuard, openRelease, serverGuard } from './testing/guards.ts';

const local = localGuard();
const server = serverGuard(scratchServer);
const BRIEFLY = { timeoutMs: 0 };
const DEPLOY = { tool: 'deploy', args: { env: 'staging' } };
const PAY = { tool: 'pay', args: { amount: 5 } };
const ASK = { tool: 'book', to: 'builder', text: 'Build it.' };

describe.each([
  ['in process', local],
  ['on a server', server],
])('%s', (_, guard) => {
  /** A task with no plan, whose one write is approved in advance. */
  const openBooking = async (options) => {
    const { hearsay } = await openRelease(guard);
    const tools = [{ name: 'book', effect: 'write', allow: { args: true, calls: 9 } }];
    return hearsay.openTask({ goal: 'Book', planner: 'planner', agents: ['builder'], tools, ...options });
  };

  describe('a plan', () => {
    it('does not change when its reader edits it', async () => {
      const { task } = await openRelease(guard);
      (await task.plan())[2].required = false;
      expect(await task.plan()).toEqual(STEPS);
    });

    it('is refused, upheld, and applied once it is approved', async () => {
      const { task } = await openRelease(guard);
      const refused = await task.proposePlan(skipping('validate'));
      expect(refused).toMatchObject({ allowed: false, request: { state: 'escalated' } });
      await guard.review(refused, 'uphold');
      expect(await refused.afterReview(BRIEFLY)).toBe(refused);
      await expect(refused.afterReview({ signal: AbortSignal.abort() })).rejects.toThrow('aborted');
      await guard.review(refused, 'approve', refused.id);
      expect(await refused.afterReview(BRIEFLY)).toMatchObject({ allowed: true });
      expect(await task.plan()).toEqual(skipping('validate').steps);
    });
  });

  describe('a call', () => {
    it('is refused with a result, and runs once the required step is done', async () => {
      const { task } = await openRelease(guard);
      const run = vi.fn(({ env }) => `at ${env}`);
      const deploy = task.wrapTool('deploy', run);
      const refusal = await deploy(DEPLOY.args);
      expect(refusal).toBeInstanceOf(Refusal);
      expect(JSON.parse(JSON.stringify(refusal))).toMatchObject({ refused: true, reason: 'required_step_pending' });
      expect(run).not.toHaveBeenCalled();
      await task.call({ tool: 'lint' }, () => 'clean');
      await task.proposePlan({ patch: [{ op: 'add', path: '/steps/2/status', value: 'done' }] });
      expect(await deploy(DEPLOY.args)).toBe('at staging');
    });

    it('records a throw as a failure, and any output as a result', async () => {
      const { task } = await openRelease(guard);
      const failure = new Error('Broken');
      await expect(task.call({ tool: 'lint' }, () => Promise.reject(failure))).rejects.toBe(failure);
      const outputs = [1n, 'x'.repeat(5_000_000), JSON.parse('['.repeat(64) + ']'.repeat(64)), undefined];
      for (const output of outputs) expect(await task.call({ tool: 'lint' }, () => output)).toBe(output);
      const results = (await guard.events(task.id)).filter(({ decision }) => decision.reason === 'recorded');
      expect(results.map(({ event }) => event.ok)).toEqual([false, true, true, true, true]);
    });

    it('is refused if its arguments are not JSON', async () => {
      const { task } = await openRelease(guard);
      expect(await task.call({ tool: 'lint', args: { n: 1n }, key: 'k' }, () => 1)).toBeInstanceOf(Refusal);
    });

    it('runs once after an approval, however often that is awaited', async () => {
      const { task } = await openRelease(guard);
      const run = vi.fn(() => 'paid');
      const refusal = await task.call(PAY, run);
      await guard.review(refusal, 'approve', refusal.id);
      expect(await refusal.afterReview(BRIEFLY)).toBe('paid');
      const other = await task.call({ ...PAY, args: { amount: 6 } }, run);
      await guard.review(other, 'uphold');
      expect(await refusal.afterReview(BRIEFLY)).toBe('paid');
      expect(run).toHaveBeenCalledOnce();
    });

    it('does not write twice when a workflow runs again from its start', async () => {
      const book = vi.fn(() => ({ seat: book.mock.calls.length }));
      const workflow = async (id) => {
        const task = await openBooking({ id, replayable: true });
        return [task.id, await task.call({ tool: 'book' }, book), await task.call({ tool: 'book' }, book)];
      };
      const first = await workflow();
      expect(await workflow(first[0])).toEqual([first[0], { seat: 1 }, { seat: 2 }]);
      expect(book).toHaveBeenCalledTimes(2);
    });

    it('does not write twice under one key, in parallel or after a crash', async () => {
      const task = await openBooking();
      const book = vi.fn(() => new Promise(() => {}));
      const attempt = () => task.call({ tool: 'book', key: 'k' }, book);
      expect(await Promise.race([attempt(), attempt()])).toMatchObject({ reason: 'already_ran' });
      await vi.waitUntil(() => book.mock.calls.length, 30_000);
      const resumed = await openBooking({ id: task.id });
      expect(await resumed.call({ tool: 'book', key: 'k' }, book)).toMatchObject({ reason: 'already_ran' });
      expect(book).toHaveBeenCalledOnce();
    });
  });

  it.each([
    ['plan', (task) => task.proposePlan(skipping('validate')).then(({ allowed }) => allowed)],
    ['tool_call', (task) => task.call(PAY, () => true)],
  ])('a %s waits for a reviewer by itself, if the task says so', async (_, attempt) => {
    const { task } = await openRelease(guard, { waitForReviewMs: 60_000 });
    const waiting = attempt(task);
    const refused = async () => (await guard.events(task.id)).find(({ decision }) => decision.request);
    const { decision } = await vi.waitUntil(refused, 30_000);
    await guard.review(decision, 'approve', decision.id);
    expect(await waiting).toBe(true);
  });

  describe('a delegation', () => {
    it('gives the same reply after a resume, without asking again', async () => {
      const task = await openBooking();
      const run = vi.fn(() => 'Built.');
      const reply = await task.delegate({ ...ASK, key: 'k' }, run);
      expect(reply.forModel).toContain('"text":"Built."');
      expect(textForModel(await task.delegate({ ...ASK, key: 'k' }, run))).toBe(reply.forModel);
      expect(run.mock.calls).toEqual([[expect.stringMatching(/may assign you work.*\n.*Build it/)]]);
    });

    it('records no result until its reply gets through', async () => {
      const verifier = vi.fn(finds('refuted'));
      const task = await openBooking({ verifiers: [verifier] });
      await task.receive(OUTAGE);
      await task.receive(OUTAGE);
      const results = async () => (await guard.events(task.id)).filter(({ event }) => event.type === 'tool_result');
      const reply = await task.delegate(ASK, () => JSON.stringify({ ...OUTAGE, from: undefined }));
      expect(reply).toMatchObject({ allowed: false, verification: 'refuted' });
      expect(await results()).toEqual([]);
      verifier.mockImplementation(finds('confirmed'));
      await guard.review(reply, 'reopen');
      expect(await reply.afterReview(BRIEFLY)).toMatchObject({ allowed: true });
      expect(await results()).toMatchObject([{ event: { ok: true } }]);
    });

    it('hands the work over, once, when its withheld instruction is reopened', async () => {
      const { task } = await openRelease(guard, { verifiers: [finds('refuted')] });
      for (const subject of 'abcdef')
        await task.receive({ from: 'builder', text: '', claim: { kind: 'fact', subject } });
      const run = vi.fn(() => 'Clean.');
      const withheld = await task.delegate({ by: 'builder', tool: 'lint', to: 'scout', text: 'Lint it.' }, run);
      expect(run).not.toHaveBeenCalled();
      await guard.review(withheld, 'reopen');
      for (const _ of [1, 2]) expect((await withheld.afterReview(BRIEFLY)).forModel).toContain('Clean.');
      expect(run).toHaveBeenCalledOnce();
    });
  });

  describe('an observed task', () => {
    it('stops and changes nothing, and flags what a guard would have stopped', async () => {
      const { task, hearsay } = await openRelease(guard, { mode: 'observed', verifiers: [finds('refuted')] });
      expect(await task.receive(OUTAGE)).toMatchObject({ allowed: true, forModel: OUTAGE.text });
      expect((await task.proposePlan(skipping('fetch'))).allowed).toBe(true);
      expect(await task.call(DEPLOY, () => 'done')).toBe('done');
      expect(await hearsay.flush()).toEqual({ sent: 7, dropped: 0, buffered: 0 });
      const reasons = (await guard.events(task.id)).map(({ decision }) => decision.reason);
      expect(reasons.slice(-5)).toEqual([
        'needs_verification',
        'refuted',
        'ungrounded',
        'required_step_pending',
        'recorded',
      ]);
      const envelope = '{"text": "Done.", "claim": {"kind": "fact", "subject": "x"}}';
      expect((await task.delegate(ASK, () => envelope)).forModel).toBe(envelope);
      await hearsay.close();
    });

    it('keeps a signed message ahead of its verification', async () => {
      const { task, hearsay } = await openRelease(guard, { mode: 'observed', verifiers: [finds('confirmed')] });
      await task.receive(task.sign(OUTAGE, generateSigningKeys().privateKey));
      await hearsay.flush();
      expect((await guard.events(task.id)).at(-1).decision.reason).toBe('confirmed');
    });
  });
});

it('decides the same in process and on a server', async () => {
  const reasons = new Set();
  for (const [run, moves] of fc.sample(randomMoves, { seed: 3, numRuns: 12 }).entries()) {
    const task = `random-${run}`;
    const turns = play(new TestTask(), moves);
    const [here, there] = await Promise.all(
      [local, server].map(async (guard) => {
        await openRelease(guard, { id: task, replayable: true });
        const answers = [];
        const decisions = new Map();
        for (const { event, answer } of turns) {
          // A request's id depends on its task, so a review takes it from the decision that first gave it.
          const sending =
            event.type === 'review'
              ? guard
                  .review(decisions.get(event.request) ?? {}, event.action, event.event)
                  .then(({ request }) => request)
              : guard.backend.guard({ ...event, task });
          const given = await sending.catch(({ code }) => code);
          if (given.request && answer.request) decisions.set(answer.request.id, given);
          reasons.add(given.reason ?? given.state);
          answers.push(given);
        }
        // Each side names its reviews and its reviewer for itself.
        const json = JSON.stringify([answers, await guard.backend.readPlan(task)]).replace(
          /review-[\w-]{36}/g,
          'review',
        );
        return JSON.parse(json, (_, value) => (value?.type === 'review' ? { ...value, from: null } : value));
      }),
    );
    expect(there).toEqual(here);
  }
  expect([...reasons]).toEqual(
    expect.arrayContaining(['request_closed', 'confirmed', 'ungrounded', 'reopened', 'granted']),
  );
});
