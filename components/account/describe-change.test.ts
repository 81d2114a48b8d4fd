import { expect, test } from 'vitest';
import { compareFields, describeChange } from './describe-change.ts';

test('a kind that it has never seen gets a sentence', () => {
  const hold = { kind: 'held_task', name: 'release', value: { action: 'lifted' }, before: null };
  expect(describeChange(hold)).toEqual(['lifted the held task', 'release']);
  expect(describeChange({ kind: 'quota', name: '', value: {}, before: { days: 1 } })[0]).toBe('changed the quota');
});

test('only the fields that changed are compared, by their paths', () => {
  const [before, value] = [
    { caps: { request: 3, sender: 6 }, note: 'old' },
    { caps: { request: 2, sender: 6 }, tools: ['a'] },
  ];
  expect(compareFields({ kind: 'policy', name: '', value, before }).fields).toEqual([
    { path: 'caps.request', before: '3', after: '2' },
    { path: 'tools', after: '["a"]' },
    { path: 'note', before: 'old' },
  ]);
});

test('an export is not compared with the one before it', () => {
  const entry = { kind: 'export', name: 'messages', value: { format: 'csv' }, before: { format: 'jsonl' } };
  expect(compareFields(entry)).toEqual({ hasBefore: false, fields: [{ path: 'format', after: 'csv' }] });
});
