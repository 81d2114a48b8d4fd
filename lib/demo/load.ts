import type { BatchAnswer, Page, RequestDetail, RequestSummary } from '../protocol/views.ts';
import { AGENTS } from './agents.ts';
import type { Reopening } from './incident.ts';
import { falseOutage } from './incidents/false-outage.ts';
import { relayedClaim } from './incidents/relayed-claim.ts';
import { reopenedRequest } from './incidents/reopened-request.ts';
import { smallTalk } from './incidents/small-talk.ts';
import { swappedPayment } from './incidents/swapped-payment.ts';
import { trueOutage } from './incidents/true-outage.ts';
import { ROUTINE } from './routine.ts';

/** Calls the API as an admin of the demo's project, and throws unless the answer is a 2xx. */
export type Call = (method: string, path: string, body?: unknown) => Promise<unknown>;

/** Tasks are listed newest first, so the one to look at first is loaded last. */
const INCIDENTS = [smallTalk, reopenedRequest, swappedPayment, trueOutage, falseOutage, relayedClaim];

const MS_A_LINE = 4000;

/**
 * Safe to repeat with the same `firstLoad`, and to run twice at once: it finishes a load that was cut short, and otherwise
 * adds nothing.
 */
export async function loadDemo(call: Call, firstLoad: Date): Promise<void> {
  for (const [id, registration] of Object.entries(AGENTS)) await call('PUT', `/api/v1/agents/${id}`, registration);
  const tasks = [...ROUTINE, ...INCIDENTS];
  const observed = tasks.flatMap((incident) => {
    if (incident.mode !== 'observed') return [];
    const start = firstLoad.getTime() - incident.minutesAgo * 60_000;
    return incident.script.map((line, index) => ({
      ...line,
      task: incident.task,
      at: new Date(start + index * MS_A_LINE),
    }));
  });
  const [error] = ((await call('POST', '/api/v1/events', observed)) as BatchAnswer).errors;
  if (error) throw new Error(`One of the demo's events was not stored: ${error.message}`);

  for (const { task, script } of tasks.filter(({ mode }) => mode === 'guarded')) {
    for (const line of script) {
      if (line.type === 'reopen') await reopenOnce(call, task, line);
      else await call('POST', '/api/v1/guard', { ...line, task });
    }
  }
}

/** A review has no id of the sender's choice, so a repeat has to be told by the request's record. */
async function reopenOnce(call: Call, task: string, { peer, target, reason, evidence }: Reopening): Promise<void> {
  const { items } = (await call('GET', `/api/v1/requests?task=${task}`)) as Page<RequestSummary>;
  const request = items.find((item) => item.peer === peer && item.target === target);
  if (!request) throw new Error(`The demo's task ${task} has no request from ${peer} about ${target}.`);
  const path = `/api/v1/requests/${request.id}`;
  const isReviewed = async (): Promise<boolean> => ((await call('GET', path)) as RequestDetail).reviews.length > 0;

  if (await isReviewed()) return;
  try {
    await call('POST', `${path}/reopen`, { reason, evidence });
  } catch (error) {
    if (!(await isReviewed())) throw error;
  }
}
