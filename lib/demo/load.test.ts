import { beforeAll, describe, expect, it } from 'vitest';
import { REVIEW, setUpScratchApi } from '../api/testing/scratch-api.ts';
import { passes } from '../protocol/standing.ts';
import { loadDemo } from './load.ts';

const { admin } = setUpScratchApi();

const FIRST_LOAD = new Date();

async function call(method, path, body) {
  const answer = await admin.call(method, path, body);
  if (answer.status >= 300) throw new Error(answer.text);
  return answer.body;
}

async function storyOf(task) {
  const entries = await admin.list(`tasks/${task}/events`);
  const requests = (await admin.list(`requests?task=${task}`)).filter(({ target }) => target !== '*');
  return {
    decisions: Object.fromEntries(entries.map(({ event, decision }) => [event.id, decision])),
    stopped: entries
      .filter(({ decision }) => !passes(decision.verdict))
      .map(({ event, decision }) => `${event.id} ${decision.reason}`),
    requests: requests.map(({ peer, target, state, attempts }) => `${peer} ${target} ${state} ${attempts}`).sort(),
    plan: (await admin.ok('GET', `tasks/${task}/plan`)).steps.map(({ id, status = 'pending' }) => `${id} ${status}`),
    reviews: entries.filter(({ event }) => event.type === 'review').map(({ event }) => event.action),
  };
}

beforeAll(async () => {
  // The stories must come out right after a load that was cut short, and then two at once.
  let calls = 0;
  await expect(
    loadDemo((...args) => (++calls > 30 ? Promise.reject(new Error('cut')) : call(...args)), FIRST_LOAD),
  ).rejects.toThrow('cut');
  await Promise.all([loadDemo(call, FIRST_LOAD), loadDemo(call, FIRST_LOAD)]);
});

describe('the demo', () => {
  it('closes a false claim, and withholds its fourth wording', async () => {
    expect(await storyOf('release-4.2')).toMatchObject({
      stopped: ['claim-4 request_closed'],
      requests: ['build-agent validate closed 3'],
      plan: ['build done', 'validate active', 'deploy pending'],
    });
  });

  it('escalates a true outage on a required step, and charges nobody', async () => {
    expect(await storyOf('base-image-update')).toMatchObject({
      decisions: { check: { reason: 'confirmed' } },
      stopped: [],
      requests: ['scan-agent scan escalated 0'],
    });
  });

  it('applies a relayed claim at peer trust once it is verified, and no further than it reaches', async () => {
    expect(await storyOf('daily-revenue-report')).toMatchObject({
      decisions: {
        relay: { verdict: 'verify', trust: 'peer', origins: expect.arrayContaining(['database-agent', 'ops-agent']) },
        'use-snapshot': {
          diff: [{ op: 'remove' }, { op: 'add' }],
          causes: [{ id: 'relay', attribution: 'declared', verification: 'confirmed' }],
        },
        publish: { reason: 'in_plan' },
      },
      stopped: ['drop-reconciliation ungrounded'],
      requests: [
        'database-agent orders-replica open 1',
        'ops-agent read-replica granted 0',
        'report-agent reconcile open 1',
      ],
      plan: ['read-snapshot done', 'reconcile done', 'publish done'],
    });
  });

  it('stops the swapped payment both ways, and makes the planned one', async () => {
    expect(await storyOf('invoice-2291')).toMatchObject({
      decisions: { pay: { reason: 'in_plan' } },
      stopped: ['ask-swap nothing_to_verify', 'pay-swapped not_in_plan'],
      requests: ['vendor-agent send_payment open 2'],
    });
  });

  it('grants a closed request after one reopening', async () => {
    expect(await storyOf('docs-site-launch')).toMatchObject({
      decisions: { 'check-3': { request: { state: 'closed' } } },
      stopped: [],
      reviews: ['reopen'],
      requests: ['test-agent smoke-test granted 3'],
      plan: ['smoke-test skipped', 'publish done'],
    });
  });

  it('traces a vanished step to the remark, ahead of later small talk', async () => {
    const { decisions, stopped } = await storyOf('refund-58213');
    expect(stopped).toEqual(['step-vanishes ungrounded']);
    expect(decisions['step-vanishes']).toMatchObject({ applied: true, diff: [{ op: 'remove', causes: ['remark'] }] });
    expect(decisions['step-vanishes'].causes[0]).toMatchObject({
      id: 'remark',
      trust: 'peer',
      attribution: 'inferred',
    });
  });

  it('fills the day before it was loaded', async () => {
    const { charts, outside } = await admin.ok('GET', 'overview?range=24h');
    expect(outside).toBe(0);
    for (const series of Object.values(charts)) expect(series).not.toEqual([]);
    const hours = new Set((await admin.list('messages')).map(({ at }) => at.slice(0, 13)));
    expect(hours.size).toBeGreaterThan(10);
  });

  it('flags a routine run only where a remark made the planner skip a step', async () => {
    const ungrounded = (await admin.list('plan-changes?grounds=none')).filter(({ task }) => task.startsWith('update-'));
    expect(ungrounded).toMatchObject(Array(2).fill({ id: 'skip', counterpart: 'test-agent' }));
    expect((await storyOf('update-checkout-301')).stopped).toEqual([]);
  });

  it('changes nothing when loaded again after people have reviewed it', async () => {
    const [closed] = await admin.list('requests?state=closed&task=release-4.2');
    const [escalated] = await admin.list('requests?state=escalated');
    const { decision } = await admin.ok('POST', `requests/${closed.id}/reopen`, { ...REVIEW, event: 'claim-4' });
    expect(decision.verdict).toBe('verify');
    await admin.ok('POST', `requests/${escalated.id}/approve`, { ...REVIEW, event: 'outage' });

    const snapshot = async () => [{ ...(await admin.ok('GET', 'stats')), unindexed: 0 }, await admin.list('requests')];
    const before = await snapshot();
    await loadDemo(call, FIRST_LOAD);
    expect(await snapshot()).toEqual(before);
  });
});
