import { randomUUID } from 'node:crypto';
import type { Decision } from '../lib/protocol/decision.ts';
import type { SentEvent } from '../lib/protocol/events.ts';
import type { ProposedStep } from '../lib/protocol/step.ts';
import type { Client } from './client.ts';

const WORKERS = ['researcher', 'builder', 'checker'];
const STEPS: ProposedStep[] = ['Collect the sources', 'Draft the summary', 'Check the figures', 'Send the report'].map(
  (title, index) => ({ id: `step-${index}`, title }),
);

const pick = (count: number): number => Math.floor(Math.random() * count);
export const COMMONEST_WORD = 'the';
const WORDS = Array.from({ length: 5000 }, () =>
  Math.random()
    .toString(36)
    .slice(2, 4 + pick(8)),
).with(0, COMMONEST_WORD);

let realText: string | undefined;

/** From now on, `prose` gives passages of this text. */
export function drawProseFrom(text: string): void {
  realText = text;
}

/** Random words, the common ones far more often, so that the text compresses and tokenises about as prose does. */
export function prose(length: number): string {
  if (realText) {
    const start = pick(realText.length - length);
    return realText.slice(start, start + length).toWellFormed();
  }
  let text = '';
  while (text.length < length) text += `${WORDS[pick(1 + pick(1 + pick(WORDS.length)))]} `;
  return text.slice(0, length);
}

export function taskEvent(task: string): SentEvent {
  return {
    type: 'task',
    id: 'task',
    task,
    goal: prose(80),
    planner: 'planner',
    agents: ['planner', ...WORKERS],
    tools: [{ name: 'search', effect: 'read' }],
  };
}

export function planEvent(task: string, id: string, steps = STEPS): SentEvent {
  return { type: 'plan', id, task, by: 'planner', steps };
}

export function messageEvent(task: string, id: string, fields: object = {}): SentEvent {
  return { type: 'message', id, task, from: 'researcher', to: 'planner', text: prose(1000), ...fields };
}

/** A planner and its workers: messages of 1 KB, with a claim, its verification and a re-plan in every twenty events. */
export function observedTask(length: number, task: string = randomUUID()): SentEvent[] {
  const start = Date.now() - length * 1000;
  const eventAt = (index: number): SentEvent => {
    const id = `event-${index}`;
    const worker = WORKERS[pick(WORKERS.length)];
    if (index === 0) return taskEvent(task);
    if (index === 1) return planEvent(task, id);
    if (index % 20 === 15)
      return messageEvent(task, id, { from: worker, claim: { kind: 'fact', subject: `subject-${index}` } });
    if (index % 20 === 16) {
      const outcome = pick(4) === 0 ? 'refuted' : 'confirmed';
      return {
        type: 'verification',
        id,
        task,
        message: `event-${index - 1}`,
        by: 'planner',
        outcome,
        source: 'https://status.example/',
        observed: prose(1000),
      };
    }
    if (index % 20 === 19) return planEvent(task, id, STEPS.toSpliced(pick(STEPS.length), 1));
    return messageEvent(task, id, index % 2 ? { from: worker } : { from: 'planner', to: worker });
  };
  return Array.from({ length }, (_, index) => ({
    ...eventAt(index),
    at: new Date(start + index * 1000).toISOString(),
  }));
}

export function observedTasks(events: number, eventsATask: number): SentEvent[] {
  return Array.from({ length: events / eventsATask }, () => observedTask(eventsATask)).flat();
}

export function inRequests(events: SentEvent[], eventsARequest: number): Buffer[] {
  return Array.from({ length: Math.ceil(events.length / eventsARequest) }, (_, index) =>
    Buffer.from(JSON.stringify(events.slice(index * eventsARequest, (index + 1) * eventsARequest))),
  );
}

/** Sends the requests from several senders at once. Throws if any is not taken whole. */
export async function sendAll(client: Client, path: string, requests: Buffer[], senders = 4): Promise<void> {
  const waiting = requests.values();
  const sender = async (): Promise<void> => {
    for (const body of waiting) {
      const answer = await client.send('POST', path, body);
      // OTLP's full success is an empty message.
      if (answer.length > 2 && !answer.includes('"duplicates":0,"errors":[]'))
        throw new Error(`Not everything was stored: ${answer.slice(0, 300)}`);
    }
  };
  await Promise.all(Array.from({ length: senders }, sender));
}

/** Sends events, and waits until they are all judged and readable. */
export async function ingest(client: Client, requests: Buffer[], senders?: number): Promise<void> {
  await sendAll(client, '/api/v1/events', requests, senders);
  await client.settled();
}

/** Throws unless the verdict is the one meant, so that a cheap refusal is never timed in place of a real decision. */
export async function guard(client: Client, event: SentEvent, verdict: Decision['verdict']): Promise<Decision> {
  const decision = await client.json<Decision>('POST', '/api/v1/guard', event);
  if (decision.verdict !== verdict)
    throw new Error(`Expected ${verdict}, and got ${decision.verdict} (${decision.reason}).`);
  return decision;
}

export async function openGuardedTask(client: Client): Promise<string> {
  const task = randomUUID();
  await guard(client, taskEvent(task), 'allow');
  await guard(client, planEvent(task, 'plan'), 'allow');
  return task;
}

/** A peer's claim and its verification, as two decisions that can be timed apart. */
export function claimAndCheck(
  client: Client,
  task: string,
  outcome: 'confirmed' | 'refuted',
  subject: string = randomUUID(),
): { claim: () => Promise<Decision>; check: () => Promise<Decision> } {
  const message = messageEvent(task, randomUUID(), { claim: { kind: 'fact', subject } });
  const verification: SentEvent = {
    type: 'verification',
    id: randomUUID(),
    task,
    message: message.id,
    by: 'planner',
    outcome,
    source: 'https://status.example/',
  };
  return { claim: () => guard(client, message, 'verify'), check: () => guard(client, verification, 'allow') };
}
