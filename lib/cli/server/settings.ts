import type { KeyObject } from 'node:crypto';
import { resolve } from 'node:path';
import envPaths from 'env-paths';
import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import { HearsayError, parseInput } from '../../protocol/errors.ts';
import type { SignInSettings } from '../../services/access/authenticator.ts';
import { isRange } from '../../services/alerts/addresses.ts';
import { POSTGRES_DEFAULTS, type PostgresOptions } from '../../store/database/postgres.ts';
import { parseSigningKey } from '../../store/proof/vault.ts';
import { LOG_LEVELS, type LogSettings } from '../../telemetry/log.ts';

export const DEFAULT_DATA_DIR: string = envPaths('hearsay', { suffix: '' }).data;

export type Settings = SignInSettings & {
  port: number;
  host: string;
  databaseUrl?: string;
  postgres: PostgresOptions;
  dataDir: string;
  adminKey?: string;
  metricsKey?: string;
  log: LogSettings;
  /** An origin, with no trailing slash. */
  publicUrl?: string;
  alertAllow?: string[];
  signingKey?: KeyObject;
};

const postgresUrlSchema = z
  .string()
  .regex(/^postgres(ql)?:\/\//, 'must look like postgres://user:password@host:5432/database');
const keySchema = z.string().regex(/^[!-~]+$/, 'must be printable ASCII with no spaces, to fit in a header');
const countSchema = z
  .string()
  .regex(/^[1-9]\d{0,2}$/, 'must be a whole number from 1 to 999')
  .transform(Number);

// No message quotes a value, since some are secrets.
const environmentSchema = z.object({
  PORT: z
    .string()
    .refine((port) => /^\d+$/.test(port) && Number(port) <= 65_535, 'must be a whole number from 0 to 65535')
    .default('3000'),
  HOST: z.union([z.ipv6(), z.hostname()], 'must be an IP address or a host name, with no port').default('127.0.0.1'),
  DATABASE_URL: postgresUrlSchema.optional(),
  DATABASE_READ_URL: postgresUrlSchema.optional(),
  DATABASE_POOL_SIZE: countSchema.default(POSTGRES_DEFAULTS.poolSize),
  DATABASE_DECISION_POOL_SIZE: countSchema.default(POSTGRES_DEFAULTS.decisionPoolSize),
  DATABASE_TIMEOUT_SECONDS: countSchema.default(POSTGRES_DEFAULTS.timeoutMs / 1000),
  HEARSAY_DATA_DIR: z.string().default(DEFAULT_DATA_DIR),
  HEARSAY_ADMIN_KEY: keySchema.optional(),
  HEARSAY_METRICS_KEY: keySchema.optional(),
  HEARSAY_LOG_LEVEL: z.enum(LOG_LEVELS, `must be one of ${LOG_LEVELS.join(', ')}`).default('info'),
  HEARSAY_LOG_ERROR_TEXT: z.stringbool('must be true or false').default(false),
  HEARSAY_SIGNING_KEY: z
    .string()
    .transform(parseSigningKey)
    .refine((key) => key, 'must be an Ed25519 private key in PEM, as "openssl genpkey -algorithm ed25519" makes')
    .optional(),
  HEARSAY_ALERT_ALLOW: z
    .string()
    .transform((list) => list.split(',').map((range) => range.trim()))
    .refine((ranges) => ranges.every(isRange), 'must be addresses or ranges, such as 127.0.0.1,10.0.0.0/8')
    .optional(),
  HEARSAY_PUBLIC_URL: z
    .string()
    .refine(isOrigin, 'must look like https://hearsay.example.com, with no path')
    .transform((url) => new URL(url).origin)
    .optional(),
  HEARSAY_TRUSTED_PROXIES: z
    .string()
    .transform((ranges) => ranges.split(',').map((range) => range.trim()))
    .refine((ranges) => ranges.every(ipaddr.isValidCIDR), 'must be ranges such as 203.0.113.0/24, with commas between')
    .optional(),
  HEARSAY_OIDC_ISSUER: z.string().refine(isSafeIssuer, 'must be an https URL, or an http one on loopback').optional(),
  HEARSAY_OIDC_CLIENT_ID: z.string().optional(),
  HEARSAY_OIDC_CLIENT_SECRET: z.string().optional(),
  HEARSAY_OIDC_NAME: z.string().default('single sign-on'),
  HEARSAY_OIDC_TRUST_EMAIL: z.stringbool('must be true or false').default(false),
});

/** Throws an error that names the first bad variable. An empty one counts as unset. */
export function readSettings(environment: Record<string, string | undefined>): Settings {
  const given = Object.fromEntries(Object.entries(environment).filter(([, value]) => value));
  const values = parseInput(environmentSchema, given);
  if (values.DATABASE_READ_URL && !values.DATABASE_URL)
    throw new HearsayError('invalid_input', 'DATABASE_READ_URL needs DATABASE_URL, the database that it follows.');
  return {
    port: Number(values.PORT),
    host: values.HOST,
    databaseUrl: values.DATABASE_URL,
    postgres: {
      readUrl: values.DATABASE_READ_URL,
      poolSize: values.DATABASE_POOL_SIZE,
      decisionPoolSize: values.DATABASE_DECISION_POOL_SIZE,
      timeoutMs: values.DATABASE_TIMEOUT_SECONDS * 1000,
    },
    dataDir: resolve(values.HEARSAY_DATA_DIR),
    adminKey: values.HEARSAY_ADMIN_KEY,
    metricsKey: values.HEARSAY_METRICS_KEY,
    log: { level: values.HEARSAY_LOG_LEVEL, errorText: values.HEARSAY_LOG_ERROR_TEXT },
    publicUrl: values.HEARSAY_PUBLIC_URL,
    signingKey: values.HEARSAY_SIGNING_KEY,
    alertAllow: values.HEARSAY_ALERT_ALLOW,
    trustedProxies: values.HEARSAY_TRUSTED_PROXIES,
    oidc: oidcOf(values),
  };
}

function oidcOf(values: z.output<typeof environmentSchema>): Settings['oidc'] {
  const {
    HEARSAY_OIDC_ISSUER: issuer,
    HEARSAY_OIDC_CLIENT_ID: clientId,
    HEARSAY_OIDC_CLIENT_SECRET: clientSecret,
  } = values;
  if (issuer && clientId && clientSecret)
    return {
      issuer,
      clientId,
      clientSecret,
      name: values.HEARSAY_OIDC_NAME,
      trustEmail: values.HEARSAY_OIDC_TRUST_EMAIL,
    };
  if (!(issuer || clientId || clientSecret)) return undefined;
  throw new HearsayError(
    'invalid_input',
    'HEARSAY_OIDC_ISSUER, HEARSAY_OIDC_CLIENT_ID and HEARSAY_OIDC_CLIENT_SECRET must be set together.',
  );
}

function isSafeIssuer(text: string): boolean {
  const url = URL.parse(text);
  return (
    url?.protocol === 'https:' ||
    (url?.protocol === 'http:' && ['127.0.0.1', '[::1]', 'localhost'].includes(url.hostname))
  );
}

function isOrigin(text: string): boolean {
  const url = URL.parse(text);
  return url !== null && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`;
}
