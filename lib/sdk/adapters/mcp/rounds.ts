// A tool that needs input answers `input_required`, and the client calls it again. To the guard all its rounds are one call.
import type { Result } from '@modelcontextprotocol/server';
import { LRUCache } from 'lru-cache';
import { digestOf } from '../../../guard/digest.ts';
import type { CallInput } from '../../call.ts';
import type { Refusal } from '../../outcome.ts';
import type { Task } from '../../task.ts';
import { isFailure } from './refusal.ts';

type Answer = Result | Refusal<Result>;
type Round = { run: () => Promise<Result>; resolve: (answer: Answer) => void; reject: (error: unknown) => void };

/** The calls that wait for input. Over HTTP each round has a new server, so they are kept here. */
const waiting: LRUCache<string, (round: Round) => void> = new LRUCache({ max: 10_000 });

/** Runs one round of a call. A round that continues no waiting call is a new call, whatever the client says. */
export function callRound(task: Task, call: CallInput, continues: boolean, run: Round['run']): Promise<Answer> {
  const name = digestOf([task.id, call]);
  return new Promise((resolve, reject) => {
    let round: Round = { run, resolve, reject };
    const resume = continues && waiting.get(name);
    if (resume) {
      waiting.delete(name);
      return resume(round);
    }

    async function untilComplete(): Promise<Result> {
      for (;;) {
        const result = await round.run();
        if (result.resultType !== 'input_required') return result;
        round.resolve(result);
        round = await new Promise<Round>((next) => waiting.set(name, next));
      }
    }
    task.call(call, untilComplete, { isFailure }).then(
      (answer) => round.resolve(answer),
      (error) => round.reject(error),
    );
  });
}
