import { expect, test } from 'vitest';
import { isControlled } from './sources.ts';

const PREFIXES = [
  'file:///scratch/builder/',
  'HTTPS://Wiki.example:443/~bot/',
  's3://bucket',
  'urn:notes:',
  'https://q.example/?u=1',
];

test.each([
  'file:///scratch/builder/notes.md',
  'file:///scratch/builder',
  'FILE://localhost/scratch/builder/a',
  'file:/scratch/builder/a',
  'file:///repo/../scratch/./builder/a',
  'file:///repo/%2e%2e/scratch/builder/a',
  'file:///scratch//builder/a',
  'file:///scratch/%62uilder/a',
  'file:///scratch%2Fbuilder/a',
  'file:///scratch\\builder\\a',
  ' file:///scratch/buil\tder/a',
  'https://wiki.example/%7Ebot/page#top',
  'https://me:pw@WIKI.example./~bot?page=1',
  'https://wiki.example/~bot/..%2F..%2Fpage',
  's3://BUCKET/key',
  'urn:notes:7',
  'https://q.example?u=1&v=2',
])('%s is controlled', (source) => {
  expect(isControlled(source, PREFIXES)).toBe(true);
});

test.each([
  'file:///scratch/builder2/a',
  'file:///scratch/builder/../reviewer/a',
  'file:///repo/%zz',
  'https://wiki.example/~other/',
  'https://wiki.example:8443/~bot/',
  'https://wiki.example.org/~bot/',
  's3://bucket-two/key',
  'urn:other:7',
  'https://q.example/?u=2',
])('%s is not', (source) => {
  expect(isControlled(source, PREFIXES)).toBe(false);
});
