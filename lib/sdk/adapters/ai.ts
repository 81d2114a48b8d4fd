import {
  asSchema,
  type FlexibleSchema,
  jsonSchema,
  type ModelMessage,
  type Tool,
  type ToolExecutionOptions,
  type ToolSet,
  tool,
} from 'ai';
import { isJsonObject } from '../../protocol/fields.ts';
import type { ProposedStep } from '../../protocol/step.ts';
import { type Envelope, messageTool } from '../envelope.ts';
import { type Refused, refusalText } from '../outcome.ts';
import type { Task } from '../task.ts';
import { isGenerator, lastOutput, streamOutputs } from './ai/outputs.ts';
import { occurrenceKeys, receiveUserTurn, startOfUserTurns } from './conversation/inbox.ts';
import { guardCall } from './tool-call/guard-call.ts';
import { type AdapterOptions, admitUnguarded, entryFor } from './tool-call/options.ts';
import { PLAN_TOOL } from './tool-call/plan.ts';

export type { Refused } from '../outcome.ts';
export type { AdapterOptions, Delegate } from './tool-call/options.ts';

/** Any tool may give a refusal. A delegation gives the reply as text, in a guarded task. */
export type GuardedTools<Tools extends ToolSet, Delegated = never> = {
  [Name in keyof Tools]: Tools[Name] extends Tool<infer Input, infer Output>
    ? Tool<Input, Output | Refused | (Name extends Delegated ? string : never)>
    : never;
};

/** Give it to the planner under the name `write_plan`. */
export const writePlan: Tool<{ steps: ProposedStep[] }, string> = tool({
  description: PLAN_TOOL.description,
  inputSchema: jsonSchema<{ steps: ProposedStep[] }>(PLAN_TOOL.parameters as object),
  execute: (): string => PLAN_TOOL.answer,
});

/** Lets a subagent state a claim. Give it under the name `send_message`, and return `replyOf` its result. */
export const sendMessage: Tool<Envelope, string> = tool({
  description: messageTool.description,
  inputSchema: jsonSchema<Envelope>(messageTool.parameters as object),
  execute: (): string => 'Sent.',
});

/** A subagent's reply: its last `send_message`, or else its text. */
export function replyOf({
  text,
  steps,
}: {
  text: string;
  steps: readonly { toolCalls: readonly { toolName: string; input: unknown }[] }[];
}): string {
  const sent = steps.flatMap(({ toolCalls }) => toolCalls).findLast(({ toolName }) => toolName === messageTool.name);
  return sent ? JSON.stringify(sent.input) : text;
}

/** By shape, so that it holds for an output that was stored and read back. */
export function isRefused(output: unknown): output is Refused {
  return isJsonObject(output) && output.refused === true && typeof output.explanation === 'string';
}

function textOf(parts: string | readonly { type: string; text?: string }[]): string {
  return typeof parts === 'string'
    ? parts
    : parts.flatMap(({ type, text }) => (type === 'text' ? text : [])).join('\n');
}

/** The model has read these already. They go on record before its call, since they can give it grounds. */
async function recordUserTurns(task: Task, options: AdapterOptions, messages: ModelMessage[]): Promise<void> {
  const { principal: from, agent: to = task.agent } = options;
  if (from === undefined) return;
  const keyFor = occurrenceKeys();
  const texts = messages.flatMap(({ role, content }) => (role === 'user' ? textOf(content) : []));
  for (const text of texts.slice(startOfUserTurns(texts)))
    await receiveUserTurn(task, { from, to, key: keyFor(text) }, text);
}

/** A subagent's tool often streams much, and shows the model only what `toModelOutput` picks. */
async function replyIn(
  original: Tool,
  result: { toolCallId: string; input: unknown; output: unknown },
): Promise<unknown> {
  const shown = await original.toModelOutput?.(result);
  if (!shown) return result.output;
  return shown.type === 'content' ? textOf(shown.value) : 'value' in shown ? shown.value : shown.reason;
}

function alsoAccepting(schema: FlexibleSchema, accepts: (value: unknown) => boolean): FlexibleSchema {
  const own = asSchema(schema);
  return jsonSchema(() => own.jsonSchema, {
    validate: (value) => (accepts(value) || !own.validate ? { success: true, value } : own.validate(value)),
  });
}

function guardTool(task: Task, options: AdapterOptions, name: string, original: Tool): Tool {
  const { execute, outputSchema } = original;
  if (!execute) admitUnguarded(task, options, name);
  // `sendMessage` does nothing but word a message, which is judged where it is received.
  if (!execute || original === sendMessage) return original;
  const isDelegation = entryFor(options.delegates, name) !== undefined;

  const call = async (
    input: unknown,
    execution: ToolExecutionOptions,
    emit?: (output: unknown) => Promise<void>,
  ): Promise<unknown> => {
    const { toolCallId, messages } = execution;
    await recordUserTurns(task, options, messages);
    const answer = await guardCall(task, options, {
      tool: name,
      input,
      key: toolCallId,
      async run(given) {
        const output = await lastOutput(execute.call(original, given, execution), emit);
        return { output, said: isDelegation ? await replyIn(original, { toolCallId, input, output }) : output };
      },
    });
    if (answer.kind === 'output') return answer.output;
    return answer.kind === 'refusal' ? answer.refusal : answer.kind === 'reply' ? answer.text : answer.said;
  };

  // A subagent's partial reply is not judged yet, and an aborted stream would leave it in the conversation.
  const streams = isGenerator(execute) && !(isDelegation && task.guarded);
  const wrapped = {
    ...original,
    execute: (input: unknown, execution: ToolExecutionOptions) =>
      streams ? streamOutputs((emit) => call(input, execution, emit)) : call(input, execution),
  } as Tool;
  if (!task.guarded) return wrapped;

  const isOurs = (output: unknown): output is Refused | string =>
    isRefused(output) || (isDelegation && typeof output === 'string');
  return {
    ...wrapped,
    outputSchema: outputSchema && alsoAccepting(outputSchema, isOurs),
    toModelOutput: (result) => {
      const { output } = result;
      if (isOurs(output)) return { type: 'text', value: isRefused(output) ? refusalText(output) : output };
      if (original.toModelOutput) return original.toModelOutput(result);
      return typeof output === 'string' ? { type: 'text', value: output } : { type: 'json', value: output ?? null };
    },
  } as Tool;
}

/** Guarded copies of the tools, for `generateText`, `streamText` or a `ToolLoopAgent`. */
export function guardTools<Tools extends ToolSet, const Options extends AdapterOptions = Record<never, never>>(
  task: Task,
  tools: Tools,
  options?: Options & AdapterOptions,
): GuardedTools<Tools, Options extends { delegates: infer Delegates } ? keyof Delegates : never> {
  const guarded = Object.entries(tools).map(([name, each]) => [name, guardTool(task, options ?? {}, name, each)]);
  return Object.fromEntries(guarded);
}
