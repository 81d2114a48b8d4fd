// What every framework's tool call becomes: a plan, a delegation or a call.
import { randomUUID } from 'node:crypto';
import { digestOf } from '../../../guard/digest.ts';
import { isJsonObject, type JsonObject } from '../../../protocol/fields.ts';
import type { CallInput } from '../../call.ts';
import { asText } from '../../envelope.ts';
import { type Outcome, Refusal, type Refused, refusalText } from '../../outcome.ts';
import type { Task } from '../../task.ts';
import { type AdapterOptions, type Delegate, entryFor } from './options.ts';
import { acrossPauses } from './pause.ts';
import { proposeSteps, stepsReaderFor } from './plan.ts';

/** `said` is the part of `output` that a model would read. `failed` is a failure that the framework did not throw. */
export type Ran<Output> = { output: Output; said: unknown; failed?: boolean };

export type FrameworkCall<Output> = {
  tool: string;
  input: unknown;
  /** The framework's id for the call. */
  key: string | undefined;
  /** Gets `input` itself, unless a delegation's instruction was put in the guard's words. */
  run(input: unknown): Promise<Ran<Output>>;
  /** For a throw that suspends the run, and is no failure. */
  isPause?(error: unknown): boolean;
};

export type Answer<Output> =
  | { kind: 'output'; output: Output }
  | { kind: 'refusal'; refusal: Refused }
  /** Another agent's reply, as the model may read it. */
  | { kind: 'reply'; text: string }
  /** What was recorded of a write that ran before a resume. */
  | { kind: 'earlier'; said: unknown };

const AGENT_FAILED = 'The agent failed before it replied. What it said is not shown.';

/** Carries a failure that the framework did not throw past the SDK, which records it. */
class Unthrown<Output> extends Error {
  constructor(readonly ran: Ran<Output>) {
    super(typeof ran.said === 'string' ? ran.said : 'The tool reported a failure.');
  }
}

function refuse({ reason, explanation }: Pick<Outcome, 'reason' | 'explanation'>): Answer<never> {
  return { kind: 'refusal', refusal: { refused: true, reason, explanation } };
}

/** For the frameworks whose tool results are text. */
export function answerText(answer: Exclude<Answer<unknown>, { kind: 'output' }>): string {
  if (answer.kind === 'refusal') return refusalText(answer.refusal);
  if (answer.kind === 'reply') return answer.text;
  return asText(answer.said);
}

/** A schema may have turned the model's JSON into dates and the like. */
function argsOf(input: unknown): JsonObject {
  const value: unknown = JSON.parse(JSON.stringify(input ?? {}));
  return isJsonObject(value) ? value : { input: value };
}

function instructionOf(
  input: unknown,
  args: JsonObject,
  field: string | undefined,
): { text: string; inputWith(text: string): unknown } {
  if (typeof input === 'string') return { text: input, inputWith: (text) => text };
  const [first, ...others] = Object.keys(args);
  const name = field ?? (others.length === 0 ? first : undefined);
  const text = name && args[name];
  if (!name || typeof text !== 'string') return { text: JSON.stringify(args), inputWith: () => input };
  return { text, inputWith: (given) => (given === text ? input : { ...(input as JsonObject), [name]: given }) };
}

type Run<Output> = (input: unknown) => Promise<Ran<Output>>;
type Call = CallInput & { args: JsonObject };

async function callTool<Output>(task: Task, call: Call, input: unknown, run: Run<Output>): Promise<Answer<Output>> {
  let ran: Ran<Output> | undefined;
  const result = await task.call(
    call,
    async () => {
      ran = await run(input);
      return ran.said;
    },
    { isFailure: () => !!ran?.failed },
  );
  if (ran) return { kind: 'output', output: ran.output };
  return result instanceof Refusal ? refuse(result) : { kind: 'earlier', said: result };
}

async function delegateTo<Output>(
  task: Task,
  call: Call,
  input: unknown,
  run: Run<Output>,
  delegate: Delegate,
): Promise<Answer<Output>> {
  const { to, field } = typeof delegate === 'string' ? { to: delegate, field: undefined } : delegate;
  const { text, inputWith } = instructionOf(input, call.args, field);
  let ran: Ran<Output> | undefined;
  try {
    const delegation = { ...call, to: typeof to === 'string' ? to : to(call.args), text };
    const result = await task.delegate(delegation, async (instruction) => {
      ran = await run(inputWith(instruction));
      if (ran.failed) throw new Unthrown(ran);
      return ran.said;
    });
    if (ran && !task.guarded) return { kind: 'output', output: ran.output };
    return result instanceof Refusal ? refuse(result) : { kind: 'reply', text: result.forModel };
  } catch (error) {
    if (error instanceof Unthrown)
      return task.guarded ? { kind: 'reply', text: AGENT_FAILED } : { kind: 'output', output: error.ran.output };
    if (!task.guarded || (error instanceof Error && error.name === 'AbortError')) throw error;
    // Frameworks show an error's message to the model, and this one may quote the peer.
    throw new Error(AGENT_FAILED, { cause: error });
  }
}

/** Runs the call if the guard allows it. In observed mode the answer is always the tool's own output. */
export async function guardCall<Output>(
  task: Task,
  options: AdapterOptions,
  { tool, input, key, run, isPause }: FrameworkCall<Output>,
): Promise<Answer<Output>> {
  const args = argsOf(input);
  const by = options.agent ?? task.agent;
  const readSteps = by === task.planner && stepsReaderFor(options, tool);
  if (readSteps) {
    const proposal = await proposeSteps(task, options, key, () => readSteps(args));
    return proposal.allowed ? { kind: 'output', output: (await run(input)).output } : refuse(proposal);
  }

  const call = { tool, args, by, key };
  const delegate = entryFor(options.delegates, tool);
  const runAndAssess: Run<Output> = async (given) => {
    const ran = await run(given);
    return { ...ran, failed: ran.failed || options.isFailure?.(tool, ran.said) };
  };
  const pausable = { key: digestOf([by, tool, args, key ?? randomUUID()]), run: runAndAssess, isPause };
  return acrossPauses(task, pausable, (runToEnd) =>
    delegate ? delegateTo(task, call, input, runToEnd, delegate) : callTool(task, call, input, runToEnd),
  );
}
