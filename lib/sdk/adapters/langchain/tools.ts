import { type ToolCall, ToolMessage } from '@langchain/core/messages';
import { type StructuredToolInterface, type ToolRunnableConfig, tool } from '@langchain/core/tools';
import { isCommand, isGraphBubbleUp } from '@langchain/langgraph';
import { isJsonObject } from '../../../protocol/fields.ts';
import { messageTool } from '../../envelope.ts';
import type { Task } from '../../task.ts';
import { answerText, guardCall } from '../tool-call/guard-call.ts';
import type { AdapterOptions } from '../tool-call/options.ts';

/** Lets an agent state a claim. It ends the agent's run, and its last message is then the envelope. */
export const sendMessage: StructuredToolInterface = tool((envelope) => JSON.stringify(envelope), {
  name: messageTool.name,
  description: messageTool.description,
  schema: messageTool.parameters,
  returnDirect: true,
});

/** A tool that updates the graph's state answers with a Command, which holds its message. */
function messageIn(output: unknown): ToolMessage | undefined {
  if (!isCommand(output)) return ToolMessage.isInstance(output) ? output : undefined;
  const update = Array.isArray(output.update) ? Object.fromEntries(output.update) : output.update;
  return [update?.messages].flat().findLast((message) => ToolMessage.isInstance(message));
}

/** The answer is the output of `run`, or a message in its place. */
export async function guardToolCall<Output>(
  task: Task,
  options: AdapterOptions,
  called: unknown,
  { name, args, id }: ToolCall,
  run: (args: ToolCall['args']) => Promise<Output>,
): Promise<Output | ToolMessage> {
  // It does nothing but word a message, which is judged where it is received.
  if (called === sendMessage) return run(args);
  const answer = await guardCall(task, options, {
    tool: name,
    input: args,
    key: id,
    isPause: (error) => isGraphBubbleUp((error ?? undefined) as Error | undefined),
    async run(input) {
      const output = await run(input as ToolCall['args']);
      const message = messageIn(output);
      const said = message ? message.text : isCommand(output) ? '' : output;
      return { output, said, failed: message?.status === 'error' };
    },
  });
  if (answer.kind === 'output') return answer.output;
  return new ToolMessage({ content: answerText(answer), tool_call_id: id ?? '', name, status: 'success' });
}

function isToolCall(input: unknown): input is ToolCall {
  return isJsonObject(input) && input.type === 'tool_call';
}

/** Guarded copies of tools, for a `ToolNode` or a node of your own. Give each call an id that is the same on resume. */
export function guardTools<const Tools extends readonly StructuredToolInterface[]>(
  task: Task,
  tools: Tools,
  options: AdapterOptions = {},
): [...Tools] {
  return tools.map((original) => {
    async function invoke(input: unknown, config?: ToolRunnableConfig): Promise<unknown> {
      const call = isToolCall(input) ? input : { args: input as ToolCall['args'], id: config?.toolCall?.id };
      let own: unknown;
      const output = await guardToolCall(task, options, original, { ...call, name: original.name }, async (args) => {
        own = await original.invoke(isToolCall(input) ? { ...input, args } : args, config);
        return own;
      });
      return call.id === undefined && output !== own && ToolMessage.isInstance(output) ? output.content : output;
    }
    return Object.assign(Object.create(original), { invoke, call: invoke });
  }) as [...Tools];
}
