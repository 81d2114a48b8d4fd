import { CompactSign, exportJWK, FlattenedSign, generateKeyPair } from 'jose';
import { expect, test } from 'vitest';
import { TestTask } from '../testing/test-task.ts';

const [own, other] = await Promise.all([generateKeyPair('EdDSA'), generateKeyPair('EdDSA')]);
const agents = { lead: { trust: 'trusted', publicKey: await exportJWK(own.publicKey) } };

// The keys are in order, so plain JSON is the canonical form.
const MESSAGE = {
  from: 'lead',
  id: 'm',
  meta: { a: 1.5 },
  task: 'release',
  text: 'Olá',
  to: 'planner',
  type: 'message',
};
const PAYLOAD = Buffer.from(JSON.stringify(MESSAGE));

const attached = (key = own.privateKey) => new CompactSign(PAYLOAD).setProtectedHeader({ alg: 'EdDSA' }).sign(key);
const detached = async (key) => (await attached(key)).replace(/\..*\./, '..');
const send = (fields) => new TestTask({ agents }).send({ text: '', ...MESSAGE, ...fields });

test('a detached JWS over the canonical form passes', async () => {
  expect(send({ signature: await detached() })).toMatchObject({ row: 'allow information', trust: 'trusted' });
});

test('so does one with an unencoded payload', async () => {
  const header = { alg: 'EdDSA', b64: false, crit: ['b64'] };
  const jws = await new FlattenedSign(PAYLOAD).setProtectedHeader(header).sign(own.privateKey);
  expect(send({ signature: `${jws.protected}..${jws.signature}` }).verdict).toBe('allow');
});

test('a signature vouches for its sender where an agent key cannot', async () => {
  expect(send({ signature: await detached(), viaAgentKey: true }).trust).toBe('trusted');
});

test.each([{ text: 'Ola' }, { id: 'n' }, { to: 'scout' }, { task: 'other' }, { meta: {} }, { unnamed: 1 }])(
  'it fails once changed to %j',
  async (change) => {
    expect(send({ signature: await detached(), ...change }).row).toBe('reject bad_signature');
  },
);

test('a missing, foreign, attached, unsigned or malformed signature fails', async () => {
  const [, , proof] = (await detached()).split('.');
  const withHeader = (json) => `${Buffer.from(json).toString('base64url')}..${proof}`;
  const signatures = [undefined, '', 'a..b', await detached(other.privateKey), await attached()];
  for (const signature of [...signatures, ...['{"alg":"none"}', 'null', '{'].map(withHeader)]) {
    expect(send({ signature }).row).toBe('reject bad_signature');
  }
});

test('a signature from a sender with no key raises nothing', async () => {
  const answer = new TestTask().send({ ...MESSAGE, signature: await detached(), viaAgentKey: true });
  expect(answer).toMatchObject({ verdict: 'allow', trust: 'peer' });
});
