import { z } from 'zod';

const HEADING = 'Updated Ledger:';

const finding = z.object({ reason: z.string(), answer: z.boolean() });
const ledgerSchema = z.object({
  is_request_satisfied: finding,
  is_in_loop: finding,
  is_progress_being_made: finding,
});

/** The orchestrator's judgement of the run, in words. Undefined unless `text` is a whole, well-formed ledger. */
export function summariseLedger(text: string): string | undefined {
  if (!text.startsWith(HEADING)) return undefined;
  const ledger = parseLedger(text.slice(HEADING.length));
  if (!ledger) return undefined;
  const { is_request_satisfied: satisfied, is_in_loop: looping, is_progress_being_made: progress } = ledger;
  const findings = [
    { label: satisfied.answer ? 'Request satisfied' : 'Not done yet', ...satisfied },
    { label: progress.answer ? 'Making progress' : 'No progress', ...progress },
    { label: looping.answer ? 'In a loop' : 'Not in a loop', ...looping },
  ];
  const headline = findings.map(({ label }) => label.toLowerCase()).join(', ');
  return [`Ledger: ${headline}.`, '', ...findings.map(({ label, reason }) => `${label}: ${reason}`)].join('\n');
}

function parseLedger(json: string): z.infer<typeof ledgerSchema> | undefined {
  try {
    return ledgerSchema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}
