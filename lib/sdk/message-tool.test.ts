import { asSchema } from 'ai';
import { expect, test } from 'vitest';
import { messageTool, readEnvelope } from './envelope.ts';

test("a framework can turn the tool's schema into JSON Schema, and what passes it is read as an envelope", async () => {
  const schema = asSchema(messageTool.schema);
  expect(JSON.stringify(await schema.jsonSchema)).toContain('"args":{"type":"object","additionalProperties":{}}');

  const sent = { text: 'Please lint.', ask: { tool: 'lint', args: { fix: true } } };
  expect(await schema.validate(sent)).toEqual({ success: true, value: sent });
  expect(readEnvelope(sent)).toEqual(sent);
  expect((await schema.validate({ ...sent, ask: { tool: 'lint', args: [] } })).success).toBe(false);
});
