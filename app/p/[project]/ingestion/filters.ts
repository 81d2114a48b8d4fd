import { type inferParserType, parseAsString, parseAsStringLiteral } from 'nuqs/server';
import { apiPath } from '@/components/api/api-path.ts';
import { RANGES, type Range } from '@/lib/protocol/ingestion-ranges.ts';

/** `refused` and `imports` are the cursors of those two lists. */
export const ingestionFilters = {
  range: parseAsStringLiteral(Object.keys(RANGES) as Range[]).withDefault('day'),
  refused: parseAsString,
  imports: parseAsString,
};

export function pathsOf({
  range,
  refused,
  imports,
}: inferParserType<typeof ingestionFilters>): Record<'ingestion' | 'faults' | 'imports', string> {
  return {
    ingestion: apiPath(['ingestion'], { range }),
    faults: apiPath(['ingestion', 'faults'], { cursor: refused, limit: 10 }),
    imports: apiPath(['imports'], { cursor: imports, limit: 10 }),
  };
}
