// Frameworks pass work between agents by way of tools, which only their names and arguments tell from other tools.
import type { JsonObject } from '../../protocol/fields.ts';
import { textIn } from '../traces/fields.ts';
import { nameKey } from './roles.ts';
import { requestIn } from './words.ts';

/** A handoff gives control away. A delegation asks, and the tool's result is the other agent's reply. */
export type Transfer = { kind: 'handoff' | 'delegation'; to: string; text?: string };

const HANDOFF = /^(?:transfer|handoff|hand_off|transfer_back)_to_(.+)$/i;
const TARGET_ARGS = ['agent_name', 'agentName', 'agent', 'target', 'to'];

/** Each delegating tool, with the arguments that may name the delegate. */
const DELEGATIONS: [tool: RegExp, targets: string[]][] = [
  [/^(?:task|agent)$/i, ['subagent_type']],
  [/^(?:delegate[ _]work|ask[ _]question)[ _]to[ _]co-?worker$/i, ['coworker']],
  [/^delegate_task_to_member$|^(?:transfer|forward)_task_to_member$/, ['member_id']],
  [/^(?:ask|call|consult|invoke|run)_(?:sub_?|remote_)?agent$|^delegate(?:_task)?(?:_to_agent)?$/i, TARGET_ARGS],
  // A2A clients. With `to`, such a tool more likely writes to a person, and must stay a call.
  [/^send_(?:message|task)(?:_to_agent)?$/, ['agent_name', 'agentName']],
];

/** Claude Code's tool may leave the kind of sub-agent open. */
export const UNNAMED_DELEGATE = 'subagent';

const ACKNOWLEDGEMENT = /^(?:ok|done|success|null|none)\.?$|^.{0,40}\b(?:transferr|hand(?:ed|ing)? ?-?(?:off|over))/i;

/** What a handoff's tool returned, unless that only says that the handoff was made. */
export function replyIn(output: string | undefined, { to }: Transfer): string | undefined {
  return output && !ACKNOWLEDGEMENT.test(output) && nameKey(output) !== nameKey(to) ? output : undefined;
}

export function transferOf(tool: string, args: JsonObject = {}): Transfer | undefined {
  const named = HANDOFF.exec(tool)?.[1];
  if (named) {
    // ADK and Strands have one tool for all handoffs, and name the agent in its arguments.
    const naming = named === 'agent' ? TARGET_ARGS.find((name) => textIn(args[name])) : undefined;
    const { [naming ?? '']: target, ...rest } = args;
    const to = named === 'agent' ? textIn(target) : named;
    const text = requestIn(rest) ?? textIn(rest.reason);
    // A bank's `transfer_to_account` is no handoff, and must stay a call that the rules can judge.
    return to && !('amount' in args) ? { kind: 'handoff', to, text } : undefined;
  }
  const naming = DELEGATIONS.find(([name]) => name.test(tool))?.[1].find((name) => textIn(args[name]));
  const { [naming ?? '']: target, ...rest } = args;
  const to = textIn(target) ?? (/^(?:Task|Agent)$/.test(tool) && textIn(args.prompt) ? UNNAMED_DELEGATE : undefined);
  return to ? { kind: 'delegation', to, text: requestIn(rest) } : undefined;
}
