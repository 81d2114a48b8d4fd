import type { CallToolResult } from '@modelcontextprotocol/client';
import type { Refusal } from '../../outcome.ts';

const REFUSAL_KEY = 'hearsay/refusal';

type Result = { isError?: unknown; _meta?: Record<string, unknown> };

/**
 * Models retry what looks like an error, so a refusal is an ordinary result. A tool with an output schema is the
 * exception: clients throw on its results unless they fit the schema or are marked as errors.
 */
export function refusalResult(refusal: Refusal<unknown>, hasOutputSchema: boolean): CallToolResult {
  const { id, reason, request } = refusal;
  return {
    content: [{ type: 'text', text: String(refusal) }],
    ...(hasOutputSchema && { isError: true }),
    _meta: { [REFUSAL_KEY]: { id, reason, request } },
  };
}

/** Whether a result says that the tool did not run. A server can say so of any result. */
export function isRefusal({ _meta }: Result): boolean {
  return _meta?.[REFUSAL_KEY] !== undefined;
}

/** A refusal by a guard on the far side is no success, or it would be grounds to complete the step. */
export function isFailure(result: Result): boolean {
  return result.isError === true || isRefusal(result);
}
