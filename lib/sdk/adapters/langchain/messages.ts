import { AIMessage, type BaseMessage, HumanMessage, ToolMessage } from '@langchain/core/messages';
import type { Task } from '../../task.ts';
import { occurrenceKeys, receiveUserTurn, startOfUserTurns } from '../conversation/inbox.ts';
import { type Act, receivePeerTurn } from '../conversation/peer-turn.ts';
import type { AdapterOptions } from '../tool-call/options.ts';

/** What `createAgent` calls the messages of an agent that has no name. */
const UNNAMED_AGENT = 'model';

/** The results that follow a message, up to the next that is not one. */
function resultsAfter(messages: BaseMessage[], index: number): ToolMessage[] {
  let end = index + 1;
  while (ToolMessage.isInstance(messages[end])) end++;
  return messages.slice(index + 1, end) as ToolMessage[];
}

function actsOf(message: BaseMessage, results: ToolMessage[], key: string): Act[] {
  const calls = AIMessage.isInstance(message) ? (message.tool_calls ?? []) : [];
  return [
    { key, content: message.text },
    ...calls.map(({ id, name, args }, index) => ({
      key: `${key}:${index}`,
      tool: name,
      content: args,
      result: results.find((result) => result.tool_call_id === id)?.text,
      isHandoff: name.startsWith('transfer_to_'),
    })),
  ];
}

/**
 * The conversation as one agent's model may read it. A message with another agent's `name` passes the guard, together
 * with its tool calls and their results. The graph's state is left as it is, so give the model only what this returns.
 */
export async function guardMessages(
  task: Task,
  messages: BaseMessage[],
  { agent: to = task.agent, principal }: Pick<AdapterOptions, 'agent' | 'principal'> = {},
): Promise<BaseMessage[]> {
  const keyFor = occurrenceKeys();
  const start = startOfUserTurns(
    messages.map((each) => (HumanMessage.isInstance(each) && !each.name ? each.text : '')),
  );
  const replaced = new Map<BaseMessage, string>();
  for (const [index, message] of messages.entries()) {
    const isHuman = HumanMessage.isInstance(message);
    if (!isHuman && !AIMessage.isInstance(message)) continue;
    // `lc_source` marks what LangChain wrote in the user's role, such as a summary.
    const from = message.name || (isHuman && !message.additional_kwargs.lc_source ? principal : undefined);
    if (from === undefined || from === to || from === UNNAMED_AGENT) continue;

    const key = message.id ?? keyFor([from, message.text]);
    if (isHuman && from === principal) {
      const text = index < start ? undefined : await receiveUserTurn(task, { from, to, key }, message.text);
      if (text !== undefined) replaced.set(message, text);
      continue;
    }
    const results = isHuman ? [] : resultsAfter(messages, index);
    replaced.set(message, await receivePeerTurn(task, { from, to }, actsOf(message, results, key)));
    for (const result of results) replaced.set(result, '');
  }
  if (!task.guarded) return messages;
  return messages.flatMap((message) => {
    const content = replaced.get(message);
    if (content === undefined) return [message];
    return content ? [new HumanMessage({ content, id: message.id })] : [];
  });
}
