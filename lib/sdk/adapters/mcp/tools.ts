import type { Tool } from '../../../protocol/events.ts';

export type ToolTerms = {
  /** The tools that only read. */
  reads?: string[];
  /** Writes that are approved in advance, by tool. */
  allow?: Record<string, Tool['allow']>;
};

/** A task's tools from an MCP tool list. Each is a write unless `reads` names it: `readOnlyHint` is only the server's word. */
export function toolsOf({ tools }: { tools: { name: string }[] }, { reads = [], allow = {} }: ToolTerms = {}): Tool[] {
  const names = tools.map(({ name }) => name);
  const unknown = [...reads, ...Object.keys(allow)].find((name) => !names.includes(name));
  if (unknown !== undefined) throw new Error(`The server lists no tool named ${JSON.stringify(unknown)}.`);
  return [...new Set(names)].map((name) => ({
    name,
    effect: reads.includes(name) ? 'read' : 'write',
    ...(Object.hasOwn(allow, name) && { allow: allow[name] }),
  }));
}
