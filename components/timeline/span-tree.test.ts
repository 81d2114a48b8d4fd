import fc from 'fast-check';
import { expect, test } from 'vitest';
import { spanKey, spanTreeOf, unfolded } from './span-tree.ts';

const EPOCH = 1_800_000_000_000_000_000n;
const span = (spanId, parentId, start = 0, end = start + 1, traceId = 't') => ({
  traceId,
  spanId,
  parentId,
  start: String(EPOCH + BigInt(start)),
  end: String(EPOCH + BigInt(end)),
});
const outline = (nodes) =>
  nodes.map(({ span, depth, fault }) => `${'-'.repeat(depth)}${span.spanId}${fault ? ` ${fault}` : ''}`);

test('children follow their parent by time, to the nanosecond, and folding hides them', () => {
  const tree = spanTreeOf([
    span('late', 'root', 2),
    span('leaf', 'early', 3),
    span('early', 'root', 1),
    span('root', undefined, 0, 9),
  ]);
  expect(outline(tree)).toEqual(['root', '-early', '--leaf', '-late']);
  expect(tree[3]).toMatchObject({ offset: 2, duration: 1, traceDuration: 9, place: [2, 2] });
  expect(outline(unfolded(tree, new Set([spanKey('t', 'early')])))).toEqual(['root', '-early', '-late']);
});

test('orphans and cycles show, and a parent is sought only in the same trace', () => {
  const spans = [span('a', 'b', 0), span('b', 'a', 1), span('own', 'own', 2), span('lost', 'a', 3, 4, 'other')];
  expect(outline(spanTreeOf(spans))).toEqual(['a cycle', '-b', 'own cycle', 'lost orphan']);
});

test('a chain of any depth fits the stack', () => {
  const chain = Array.from({ length: 30_000 }, (_, n) => span(`s${n}`, n ? `s${n - 1}` : undefined));
  expect(spanTreeOf(chain).at(-1).depth).toBe(29_999);
});

test('whatever the parents, each span shows once, and under its parent unless it says why not', () => {
  fc.assert(
    fc.property(fc.array(fc.option(fc.nat(14)), { maxLength: 12 }), (parents) => {
      const tree = spanTreeOf(parents.map((parent, n) => span(`s${n}`, parent === null ? undefined : `s${parent}`)));
      expect([tree.length, new Set(tree).size]).toEqual([parents.length, parents.length]);
      for (const node of tree) expect(node.parent?.span.spanId).toBe(node.fault ? undefined : node.span.parentId);
    }),
    { seed: 4 },
  );
});
