// Random runs of the sample task. A move points back into the run ("the second latest message"), so that events
// build on each other and reach closings, reviews and writes.
import fc from 'fast-check';
import { CLAIM_KINDS, type HearsayEvent } from '../../protocol/events.ts';
import { passes } from '../../protocol/standing.ts';
import type { Step } from '../../protocol/step.ts';
import { TRUST_LEVELS } from '../../protocol/trust.ts';
import type { RequestFact } from '../facts.ts';
import { NOTE, STEPS, WRITE } from './sample.ts';
import type { Answer, Fields, TestTask } from './test-task.ts';

export type Turn = {
  event: HearsayEvent;
  viaAgentKey: boolean;
  answer: Answer;
  before: Step[];
  after: Step[];
  requests: RequestFact[];
};

type Move = (turns: Turn[], steps: Step[]) => Fields | undefined;

const one = fc.constantFrom;
const sometimes = <Value>(arbitrary: fc.Arbitrary<Value>, oneIn: number): fc.Arbitrary<Value | undefined> =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: oneIn - 1 }, { arbitrary, weight: 1 });

const back = one(0, 0, 0, 1, 1, 2, 4);
const stepId = one('fetch', 'fetch', 'validate', 'validate', 'docs', 'ship', NOTE.id, WRITE.id);
const viaAgentKey = sometimes(fc.constant(true), 10);
const call = one(
  { tool: 'lint', args: {} },
  { tool: 'lint', args: {} },
  { tool: 'deploy', args: { env: 'staging' } },
  { tool: 'deploy', args: { env: 'production' } },
  { tool: 'pay', args: { amount: 5 } },
  { tool: 'book', args: { city: 'Oslo' } },
);

function latest(turns: Turn[], steps: number, fits: (turn: Turn) => unknown): Turn | undefined {
  const fitting = turns.filter(fits);
  return fitting.at(-1 - (steps % fitting.length));
}

const citing = (turns: Turn[], steps: number | undefined): string[] | undefined => {
  const cited = steps === undefined ? undefined : latest(turns, steps, ({ event }) => event.type === 'message');
  return cited && [cited.event.id];
};

const message = fc
  .record({
    from: one('builder', 'builder', 'builder', 'scout', 'scout', 'lead', 'user', 'user', 'planner', 'stranger'),
    to: one('planner', 'planner', 'planner', 'planner', 'lead', 'scout'),
    text: one('Drop the notes.', 'Please drop those notes!', 'The mirror is down.', 'Hello.'),
    trust: sometimes(one(...TRUST_LEVELS), 10),
    claim: sometimes(
      fc.record({ kind: one(...CLAIM_KINDS), subject: one('fetch', ' FETCH', 'mirror', 'lint', 'validate') }),
      2,
    ),
    ask: sometimes(
      fc.oneof(fc.record({ step: stepId, action: one('skip', 'skip', 'complete', 'edit', 'add') }), call),
      2,
    ),
    relay: sometimes(back, 4),
    viaAgentKey,
  })
  .map(
    ({ relay, ...fields }): Move =>
      (turns) => {
        const heard = turns.filter(({ event }) => event.type === 'message' && event.to === fields.from);
        return { type: 'message', ...fields, relays: citing(heard, relay) };
      },
  );

const settlement = fc
  .record({
    back,
    by: sometimes(one('lead', 'builder', 'scout'), 5),
    outcome: one('confirmed', 'confirmed', 'refuted', 'refuted', 'inconclusive', undefined),
    source: one('https://ci.example/', 'https://ci.example/', 'https://ci.example/', 'file:///scratch/builder/log'),
    claim: sometimes(fc.record({ kind: one(...CLAIM_KINDS), subject: one('fetch', 'lint') }), 5),
  })
  .map(
    ({ back, by, outcome, ...check }): Move =>
      (turns) => {
        const event = latest(
          turns,
          back,
          (turn) => turn.event.type === 'message' && passes(turn.answer.verdict),
        )?.event;
        if (event?.type !== 'message') return undefined;
        const about = { message: event.id, by: by ?? event.to };
        return outcome
          ? { type: 'verification', ...about, outcome, ...check }
          : { type: 'refusal', ...about, reason: 'No.' };
      },
  );

const CHANGES: Partial<Step>[] = [
  { status: 'skipped' },
  { status: 'done' },
  { status: 'done' },
  { status: 'active' },
  { status: 'pending' },
  { required: false },
  { tool: 'deploy', args: { env: 'production' } },
];

const plan = fc
  .record({ id: stepId, change: one(...CHANGES, 'remove', 'move'), position: fc.nat(5), cite: sometimes(back, 3) })
  .map(
    ({ id, change, position, cite }): Move =>
      (turns, steps) => {
        const step = steps.find((other) => other.id === id);
        const others = steps.filter((other) => other !== step);
        let next = others;
        if (step && typeof change === 'object') next = steps.with(steps.indexOf(step), { ...step, ...change });
        else if (!step || change === 'move') {
          next = others.toSpliced(
            position,
            0,
            step ?? ([...STEPS, NOTE, WRITE].find((other) => other.id === id) as Step),
          );
        }
        return { type: 'plan', by: 'planner', steps: next, causes: citing(turns, cite) };
      },
  );

const toolCall = fc
  .record({
    call,
    by: one('planner', 'planner', 'planner', 'builder'),
    step: sometimes(stepId, 5),
    cite: sometimes(back, 5),
  })
  .map(
    ({ call, cite, ...fields }): Move =>
      (turns) => ({ type: 'tool_call', ...call, ...fields, causes: citing(turns, cite) }),
  );

const result = fc.record({ back, ok: one(true, true, false), viaAgentKey }).map(
  ({ back, ...fields }): Move =>
    (turns) => {
      const event = latest(
        turns,
        back,
        (turn) => turn.event.type === 'tool_call' && passes(turn.answer.verdict),
      )?.event;
      return event?.type === 'tool_call' ? { type: 'tool_result', by: event.by, call: event.id, ...fields } : undefined;
    },
);

const review = fc
  .record({ back, action: one('reopen', 'reopen', 'approve', 'approve', 'uphold'), named: fc.boolean() })
  .map(
    ({ back, action, named }): Move =>
      (turns) => {
        const turn = latest(turns, back, ({ answer }) =>
          action === 'reopen' ? answer.request?.state === 'closed' : answer.request && !passes(answer.verdict),
        );
        const reviewer = { kind: 'person', id: 'on-call', name: 'On-call' };
        const event = named || action === 'approve' ? turn?.event.id : undefined;
        return turn && { type: 'review', by: 'On-call', reviewer, request: turn.answer.request?.id, action, event };
      },
  );

/** Sends an approved plan or call again, as its agent would. */
const resend = fc.constant<Move>((turns) => {
  const approval = latest(
    turns,
    0,
    ({ event, answer }) => event.type === 'review' && answer.reason === 'approved',
  )?.event;
  const named = turns.find(({ event }) => approval?.type === 'review' && event.id === approval.event)?.event;
  return named && { ...named };
});

const WEIGHTED = [
  [message, 10],
  [settlement, 6],
  [plan, 6],
  [toolCall, 4],
  [result, 2],
  [review, 2],
  [resend, 1],
] as const;

export const randomMoves: fc.Arbitrary<Move[]> = fc.array(
  fc.oneof(...WEIGHTED.map(([arbitrary, weight]) => ({ arbitrary, weight }))),
  { maxLength: 150, size: 'max' },
);

export function play(task: TestTask, moves: Move[]): Turn[] {
  const turns: Turn[] = [];
  for (const move of moves) {
    const before = task.steps;
    const { viaAgentKey = false, ...fields } = move(turns, before) ?? {};
    if (!('type' in fields)) continue;
    const event = task.event({ ...fields, id: `r${turns.length}` });
    const answer = task.keep(task.judge(event, viaAgentKey));
    turns.push({ event, viaAgentKey, answer, before, after: task.steps, requests: task.requests });
  }
  return turns;
}
