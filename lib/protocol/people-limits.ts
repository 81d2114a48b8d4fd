// Apart from the schemas, so that a page can use them without loading zod.

/** `runtime` and `agent` are for keys alone. */
export const MEMBER_ROLES = ['viewer', 'reviewer', 'admin'] as const;
export type MemberRole = (typeof MEMBER_ROLES)[number];

export const PASSWORD_LENGTH = { min: 12, max: 128 };
export const INVITATION_DAYS = 7;
