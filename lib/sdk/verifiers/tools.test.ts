import { describe, expect, it, vi } from 'vitest';
import { recordedResult, rerunTool, verifyWith } from '../index.ts';
import { BUILT, open, outcome } from '../testing/verifying.ts';

const LINT = { kind: 'tool_result', subject: 'lint' };

describe('recordedResult', () => {
  const lint = (task, ok, args) => task.call({ tool: 'lint', args }, () => ok, { isFailure: (ok) => !ok });

  it.each([
    ['tool_result', [], 'pending'],
    ['tool_result', [false], 'confirmed'],
    ['tool_result', [true], 'refuted'],
    ['tool_result', [false, true], 'refuted'],
    ['step_done', [true], 'confirmed'],
    ['step_done', [true, false], 'refuted'],
  ])('finds %s after the results %j %s', async (kind, results, expected) => {
    const { task, claim } = await open(recordedResult({ kind, subject: 'lint' }));
    for (const ok of results) await lint(task, ok);
    expect(await claim({ kind, subject: 'lint' })).toBe(expected);
  });

  it("does not count a failure with other arguments than the step's", async () => {
    const { task, claim } = await open(recordedResult(LINT));
    await task.proposePlan({ steps: [{ title: 'Lint', tool: 'lint', args: { path: 'src' } }] });
    await lint(task, false, { path: 'nowhere' });
    expect(await claim(LINT)).toBe('pending');
    await lint(task, false, { path: 'src' });
    expect(await claim(LINT)).toBe('confirmed');
  });
});

describe('rerunTool', () => {
  const confirms = ({ code }) => code !== 0;

  it.each([
    [() => ({ code: 1 }), 'confirmed'],
    [() => ({ code: 0 }), 'refuted'],
    [() => Promise.reject(new Error('No credentials')), 'inconclusive'],
  ])('finds %s %s', async (run, expected) => {
    expect(await outcome(rerunTool({ ...LINT, tool: 'lint', run, confirms }), LINT)).toBe(expected);
  });

  it.each(['deploy', 'undeclared'])('does not run the tool %s', async (tool) => {
    const run = vi.fn(() => ({ code: 1 }));
    expect(await outcome(rerunTool({ ...LINT, tool, run, confirms }), LINT)).toBe('inconclusive');
    expect(run).not.toHaveBeenCalled();
  });
});

describe('verifyWith', () => {
  it.each([
    [true, 'confirmed'],
    [false, 'refuted'],
    [undefined, 'inconclusive'],
    ['false', 'inconclusive'],
  ])('takes %j as %s', async (answer, expected) => {
    expect(await outcome(verifyWith({ ...BUILT, source: 'db:builds', confirms: async () => answer }), BUILT)).toBe(
      expected,
    );
  });
});
