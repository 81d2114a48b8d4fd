// A supervisor agent that works the queue through the routes that the dashboard uses. It handles claims that a resource
// is unavailable, by asking a status service, and leaves the rest to people.
//
//   hearsay keys create supervisor --role reviewer --agent supervisor
//   HEARSAY_KEY=… STATUS_URL=https://status.example/api/ npx tsx examples/supervisor.ts [--once]
//
// STATUS_URL followed by a resource's name must answer {"up": true} or {"up": false}.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Claim } from 'hearsay-audit/sdk';

type Item = { id: string; state: string; needs: 'review' | 'verification'; revision: string; assignment?: object };
type Attempt = { event: { id: string; claim?: Claim }; attempt: string };

const { HEARSAY_URL = 'http://127.0.0.1:3000', HEARSAY_KEY, STATUS_URL } = process.env;
if (!HEARSAY_KEY || !STATUS_URL) throw new Error('Set HEARSAY_KEY and STATUS_URL.');

async function call<Answer>(method: string, path: string, body?: object): Promise<Answer> {
  const response = await fetch(`${HEARSAY_URL}/api/v1/${path}`, {
    method,
    headers: { authorization: `Bearer ${HEARSAY_KEY}` },
    body: JSON.stringify(body),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error.message);
  return answer;
}

/** A subject is a peer's text, so only a plain name may become part of the URL. */
async function check({ kind, subject }: Claim): Promise<{ source: string; up: boolean } | undefined> {
  if (kind !== 'resource_unavailable' || !/^[\w-]+$/.test(subject)) return undefined;
  const source = STATUS_URL + subject;
  const response = await fetch(source, { signal: AbortSignal.timeout(5000) });
  const { up } = response.ok ? await response.json() : { up: undefined };
  return typeof up === 'boolean' ? { source, up } : undefined;
}

async function handle({ id, state, needs, revision, assignment }: Item): Promise<string> {
  if (assignment || state === 'escalated') return 'left to a person';
  const { messages } = await call<{ messages: Attempt[] }>('GET', `requests/${id}`);
  const wanted = needs === 'verification' ? 'pending' : 'failed';
  const message = messages.findLast(({ attempt }) => attempt === wanted)?.event;
  const finding = message?.claim && (await check(message.claim));
  if (!finding) return 'left to a person';

  // If another reviewer has got there first, this or the action after it is refused.
  await call('PUT', `requests/${id}/assignment`, {});
  const { source, up } = finding;
  const observed = `The status service says that it is ${up ? 'up' : 'down'}.`;
  if (needs === 'verification') {
    const outcome = up ? 'refuted' : 'confirmed';
    await call('POST', `requests/${id}/verify`, { message: message.id, outcome, source, observed });
    return outcome;
  }
  const action = up ? 'uphold' : 'reopen';
  await call('POST', `requests/${id}/${action}`, { reason: observed, evidence: [{ source }], revision });
  return action;
}

async function workQueue(): Promise<void> {
  for (let cursor: string | null = ''; cursor !== null; ) {
    const page: { items: Item[]; next: string | null } = await call('GET', `queue?cursor=${cursor}`);
    for (const item of page.items)
      console.log(`${item.id}: ${await handle(item).catch((error) => `refused (${error.message})`)}`);
    cursor = page.next;
  }
}

if (process.argv.includes('--once')) await workQueue();
else {
  for (let after = ''; ; ) {
    try {
      // With `after`, the answer waits until the queue has changed.
      ({ version: after } = await call<{ version: string }>('GET', `queue/status?after=${after}`));
      await workQueue();
    } catch (error) {
      console.error(String(error));
      await sleep(5000);
    }
  }
}
