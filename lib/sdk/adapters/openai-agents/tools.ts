import { type FunctionTool, type Tool, type ToolInputParameters, tool } from '@openai/agents';
import { messageTool, parseOrText } from '../../envelope.ts';
import type { Task } from '../../task.ts';
import { answerText, guardCall } from '../tool-call/guard-call.ts';
import { type AdapterOptions, admitUnguarded, entryFor } from '../tool-call/options.ts';
import { PLAN_TOOL } from '../tool-call/plan.ts';
import { noticingFailure } from './failures.ts';

type LooseParameters = { type: 'object'; properties: Record<string, object>; required: []; additionalProperties: true };

/** Strict mode has no way to say that a step's or an ask's `args` are any object. */
function looseTool(
  { name, description, parameters }: { name: string; description: string; parameters: object },
  execute: (args: unknown) => string,
): Tool {
  return tool({ name, description, parameters: parameters as LooseParameters, strict: false, execute });
}

/** Give it to the planner. */
export const writePlan: Tool = looseTool(PLAN_TOOL, () => PLAN_TOOL.answer);

/** Lets an agent state a claim. As a tool, that agent needs `toolUseBehavior: { stopAtToolNames: ['send_message'] }`. */
export const sendMessage: Tool = looseTool(messageTool, (envelope) => JSON.stringify(envelope));

/** The agent behind each tool that a guarded agent's `asTool` made. */
export const agentsBehind: WeakMap<Tool, string> = new WeakMap();

/** An agent as a tool answers with nothing while a tool of its own awaits approval. */
const AWAITS_APPROVAL = Symbol('awaits approval');

/** Throws for a tool that a guarded task cannot have. */
export function admitTool(task: Task, options: AdapterOptions, each: Tool): void {
  if (each.type !== 'function') admitUnguarded(task, options, each.name);
  // Only `asTool` gives a tool an `on`.
  else if (task.guarded && 'on' in each && !agentsBehind.has(each) && !entryFor(options.delegates, each.name))
    throw new Error(
      `The tool ${JSON.stringify(each.name)} is an agent. Make it with runner.guard(agent).asTool(), or name its agent in \`delegates\`.`,
    );
}

export function guardTool(task: Task, shared: AdapterOptions, original: Tool): Tool {
  admitTool(task, shared, original);
  // `sendMessage` does nothing but word a message, which is judged where it is received.
  if (original.type !== 'function' || original === sendMessage) return original;
  const behind = agentsBehind.get(original);

  const invoke: FunctionTool<unknown, ToolInputParameters>['invoke'] = async (context, json, details) => {
    const { namespace, callId } = details?.toolCall ?? {};
    const name = namespace ? `${namespace}.${original.name}` : original.name;
    const options = behind ? { ...shared, delegates: { [name]: behind, ...shared.delegates } } : shared;
    // Broken JSON is left for the tool to report, as it would be without the guard.
    const input = parseOrText(json);
    try {
      const answer = await guardCall(task, options, {
        tool: name,
        input,
        key: callId,
        isPause: (error) => error === AWAITS_APPROVAL,
        async run(given) {
          const ran = await noticingFailure(original.name, () =>
            original.invoke(context, given === input ? json : JSON.stringify(given), details),
          );
          if ('on' in original && ran.output === '') throw AWAITS_APPROVAL;
          return { ...ran, said: ran.output };
        },
      });
      return answer.kind === 'output' ? answer.output : answerText(answer);
    } catch (error) {
      if (error === AWAITS_APPROVAL) return '';
      throw error;
    }
  };
  return { ...original, invoke };
}
