import { expect, test } from 'vitest';
import { DEFAULT_DATA_DIR, readSettings } from './settings.ts';

test('unset and empty variables give a loopback server with an embedded database', () => {
  const defaults = {
    port: 3000,
    host: '127.0.0.1',
    dataDir: DEFAULT_DATA_DIR,
    postgres: { poolSize: 10, decisionPoolSize: 4, timeoutMs: 10_000 },
    log: { level: 'info', errorText: false },
  };
  expect(readSettings({})).toEqual(defaults);
  expect(readSettings({ PORT: '', HOST: '', DATABASE_URL: '', HEARSAY_ADMIN_KEY: '' })).toEqual(defaults);
});

test('reads each variable', () => {
  expect(
    readSettings({
      PORT: '0',
      HOST: '::1',
      DATABASE_URL: 'postgresql://db/audit',
      DATABASE_READ_URL: 'postgresql://replica/audit',
      DATABASE_POOL_SIZE: '20',
      DATABASE_DECISION_POOL_SIZE: '2',
      DATABASE_TIMEOUT_SECONDS: '5',
      HEARSAY_LOG_LEVEL: 'debug',
      HEARSAY_METRICS_KEY: 'other',
      HEARSAY_DATA_DIR: '/srv/hearsay/',
      HEARSAY_ADMIN_KEY: 'key',
      HEARSAY_PUBLIC_URL: 'https://Hearsay.example:443/',
    }),
  ).toEqual({
    port: 0,
    host: '::1',
    databaseUrl: 'postgresql://db/audit',
    postgres: { readUrl: 'postgresql://replica/audit', poolSize: 20, decisionPoolSize: 2, timeoutMs: 5000 },
    log: { level: 'debug', errorText: false },
    metricsKey: 'other',
    dataDir: '/srv/hearsay',
    adminKey: 'key',
    publicUrl: 'https://hearsay.example',
  });
});

test('single sign-on needs all three of its settings', () => {
  expect(() => readSettings({ HEARSAY_OIDC_ISSUER: 'https://id.example' })).toThrow('must be set together');
});

test.each([
  ['PORT', 'eighty'],
  ['PORT', '65536'],
  ['PORT', '-1'],
  ['HOST', 'localhost:3000'],
  ['DATABASE_URL', 'mysql://ada:secret@db/audit'],
  ['DATABASE_POOL_SIZE', '0'],
  ['HEARSAY_ADMIN_KEY', 'two words'],
  ['HEARSAY_TRUSTED_PROXIES', '10.0.0.0/8, proxy'],
  ['HEARSAY_OIDC_ISSUER', 'http://id.example'],
  ['HEARSAY_PUBLIC_URL', 'audit.example'],
  ['HEARSAY_PUBLIC_URL', 'https://audit.example/path'],
])('names a bad %s without repeating %s', (name, value) => {
  const reading = () => readSettings({ [name]: value });
  expect(reading).toThrow(`${name}: must`);
  expect(reading).not.toThrow(value);
});
