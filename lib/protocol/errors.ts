import { z } from 'zod';

export const ERROR_STATUS = {
  invalid_json: 400,
  invalid_input: 400,
  unknown_format: 400,
  too_deep: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  unknown_task: 404,
  unknown_event: 404,
  unknown_request: 404,
  id_conflict: 409,
  wrong_mode: 409,
  wrong_state: 409,
  integrity_breach: 409,
  assigned: 409,
  on_hold: 409,
  too_large: 413,
  unsupported_encoding: 415,
  rate_limited: 429,
  internal: 500,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof ERROR_STATUS;

export const problemSchema = z.object({
  code: z.enum(Object.keys(ERROR_STATUS) as ErrorCode[]),
  message: z.string(),
  path: z.string().optional().describe('The field at fault, such as `steps[2].title`.'),
});
export type Problem = z.infer<typeof problemSchema>;

export const errorAnswerSchema = z.object({ error: problemSchema }).meta({ id: 'Error' });

/** A failure whose message is meant for the caller. */
export class HearsayError extends Error {
  override readonly name = 'HearsayError';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly path?: string,
  ) {
    super(message);
  }

  get problem(): Problem {
    return { code: this.code, message: this.message, ...(this.path && { path: this.path }) };
  }
}

const nameMissingFields: z.core.$ZodErrorMap = (issue) => (issue.input === undefined ? 'is required' : undefined);

/** Parses `input`, or throws an error that names the first bad field and the cause. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  // An error map switches off zod's fast path, so only failures are parsed with one.
  const [issue] = (schema.safeParse(input, { error: nameMissingFields }).error ?? result.error).issues;
  const path = z.core.toDotPath(issue?.path ?? []).slice(0, 300);
  const cause = issue?.message.slice(0, 500) ?? 'is not valid';
  throw new HearsayError('invalid_input', path ? `${path}: ${cause}` : cause, path);
}
