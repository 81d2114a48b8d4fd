// After a handoff the next agent is given the whole conversation, and nothing in an item says whose it is.
import type { AgentInputItem, RunItem } from '@openai/agents';
import { digestOf } from '../../../guard/digest.ts';
import type { Task } from '../../task.ts';
import { occurrenceKeys, receiveUserTurn, startOfUserTurns } from '../conversation/inbox.ts';
import { type Act, receivePeerTurn } from '../conversation/peer-turn.ts';

/** The sender of what nothing accounts for. It is outside the task, so that is withheld. */
const UNKNOWN_AGENT = 'unknown-agent';

function textOf(item: AgentInputItem): string {
  const content = 'content' in item ? item.content : 'output' in item ? item.output : '';
  return [content]
    .flat()
    .map((part) => (typeof part === 'string' ? part : part && 'text' in part ? part.text : ''))
    .join('');
}

function identityOf(item: AgentInputItem): string {
  const { type = 'message', role, id, callId, name, arguments: args } = item as Record<string, unknown>;
  return digestOf([type, role, callId ?? id, name, args, textOf(item)].map((field) => field ?? null));
}

const roleOf = (item: AgentInputItem): string | undefined => ('role' in item ? item.role : undefined);
const isCallers = (item: AgentInputItem): boolean => roleOf(item) === 'user' || roleOf(item) === 'system';

export function handoffKey(keyFor: (content: unknown) => string, from: string, tool: string, args: string): string {
  return keyFor(['handoff', from, tool, args]);
}

/** Knows who wrote each item of one task's conversations, and gives each agent the view of them that it may read. */
export class History {
  /** Null for what the caller put in. */
  readonly #authors: Map<string, string | null> = new Map();
  /** By tool name, the agents that have that handoff. */
  readonly #handoffs: Map<string, Set<string>> = new Map();

  constructor(private readonly task: Task) {}

  noteHandoff(tool: string, from: string): void {
    this.#handoffs.set(tool, (this.#handoffs.get(tool) ?? new Set<string>()).add(from));
  }

  noteRunItems(items: RunItem[]): void {
    for (const item of items) {
      const agent = 'sourceAgent' in item ? item.sourceAgent : item.agent;
      if (item.type !== 'tool_approval_item') this.#note(item.rawItem as AgentInputItem, agent.name);
    }
  }

  /** Whatever is new since an agent's turn is that agent's, even a user's turn that a handoff's filter wrote. */
  noteTurn(items: AgentInputItem[], agent: string): void {
    for (const item of items) this.#note(item, agent);
  }

  /** Reads the authors of a run's input, which may come from another process, off the handoffs in it. */
  noteInput(items: AgentInputItem[], agent: string): void {
    const first = items.find((item) => this.#targetOf(item) !== undefined);
    const [owner, rival] = (first && 'name' in first && this.#handoffs.get(first.name ?? '')) || [];
    let author = first ? (rival === undefined && owner) || UNKNOWN_AGENT : agent;
    for (const item of items) {
      this.#note(item, isCallers(item) ? null : author);
      author = this.#targetOf(item) ?? author;
    }
  }

  async view(items: AgentInputItem[], to: string, principal: string | undefined): Promise<AgentInputItem[]> {
    const keyFor = occurrenceKeys();
    const users = items.filter((item) => roleOf(item) === 'user' && this.#authors.get(identityOf(item)) === null);
    const principals = new Set(users.slice(startOfUserTurns(users.map(textOf))));
    const seen: AgentInputItem[] = [];
    for (const { from, turn } of this.#turns(items, to)) {
      const [item] = turn as [AgentInputItem];
      let text: string | undefined;
      if (from) text = await receivePeerTurn(this.task, { from, to }, this.#actsOf(turn, from, keyFor));
      else if (principal !== undefined && principals.has(item))
        text = await receiveUserTurn(this.task, { from: principal, to, key: keyFor(textOf(item)) }, textOf(item));
      if (text === undefined) seen.push(item);
      else if (text) seen.push({ role: 'user', content: text });
    }
    return this.task.guarded ? seen : items;
  }

  #note(item: AgentInputItem, author: string | null): void {
    const identity = identityOf(item);
    if (!this.#authors.has(identity)) this.#authors.set(identity, author);
  }

  #isHandoff(tool: string): boolean {
    return this.#handoffs.has(tool) || tool.startsWith('transfer_to_');
  }

  #targetOf(item: AgentInputItem): string | undefined {
    if (item.type !== 'function_call_result' || !this.#isHandoff(item.name)) return undefined;
    const name = /^\{"assistant":("(?:[^"\\]|\\["\\])*")\}$/.exec(textOf(item))?.[1];
    return name && JSON.parse(name);
  }

  /** Each run of one peer's items, and every other item alone. */
  #turns(items: AgentInputItem[], reader: string): { from?: string; turn: AgentInputItem[] }[] {
    const turns: { from?: string; turn: AgentInputItem[] }[] = [];
    for (const item of items) {
      const author = this.#authors.get(identityOf(item));
      const from = author && author !== reader ? author : undefined;
      const last = turns.at(-1);
      if (from && last?.from === from) last.turn.push(item);
      else turns.push({ from, turn: [item] });
    }
    return turns;
  }

  /** Reasoning, and the items of hosted tools, are left out. */
  #actsOf(turn: AgentInputItem[], from: string, keyFor: (content: unknown) => string): Act[] {
    return turn.flatMap((item): Act[] => {
      if (roleOf(item)) return [{ key: keyFor(identityOf(item)), content: textOf(item) }];
      if (item.type !== 'function_call') return [];
      const { name: tool, arguments: content, callId } = item;
      if (this.#isHandoff(tool))
        return [{ key: handoffKey(keyFor, from, tool, content), tool, content, isHandoff: true }];
      const result = turn.find((other) => other.type === 'function_call_result' && other.callId === callId);
      return [{ key: keyFor(identityOf(item)), tool, content, result: result && textOf(result) }];
    });
  }
}
