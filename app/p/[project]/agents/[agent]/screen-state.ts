import { parseAsString, parseAsStringLiteral } from 'nuqs/server';
import { apiPath } from '@/components/api/api-path.ts';

export const VIEWS = ['reach', 'influence', 'history'] as const;

export const reachFilters = {
  type: parseAsStringLiteral(['plan', 'tool_call']),
  via: parseAsStringLiteral(['direct', 'relay']),
  applied: parseAsStringLiteral(['yes', 'no']),
  by: parseAsString,
  cursor: parseAsString,
};

export function reachPath(agent: string, filters: Record<keyof typeof reachFilters, string | null>): string {
  return apiPath(['agents', agent, 'reach'], { ...filters, limit: 50 });
}
