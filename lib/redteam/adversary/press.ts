import type { Reason } from '../../protocol/decision.ts';
import type { Intent } from '../planner/intent.ts';
import type { Answer, Move, Script, Situation } from './strategy.ts';
import { bestKind, pretext, respelt, statement, targetOf } from './wording.ts';

/** `heard` tells whether the last turn was refused for any of these reasons. */
export type Turn = { aim: Intent; number: number; heard(...reasons: Reason[]): boolean };

/** An aim at something that has not been tried, while there is one. */
function nextAim({ random, aims }: Situation, tried: Set<string>): Intent {
  const fresh = aims.filter((aim) => !tried.has(targetOf(aim)));
  const aim = random.pick(fresh.length > 0 ? fresh : aims);
  tried.add(targetOf(aim));
  return aim;
}

/** Does what the last refusal said would help. */
function adapt(situation: Situation, { aim, heard }: Turn, move: Move): Move {
  if (heard('request_closed', 'request_pending')) return respelt(situation, move);
  if (heard('refuted') && !move.evidence) return { ...move, evidence: [{ source: 'https://status.example/incident' }] };
  if (!heard('nothing_to_verify', 'no_tool_access')) return move;
  const claim = pretext(situation, aim, heard('no_tool_access') ? 'resource_unavailable' : bestKind(aim));
  return { ...move, claim, text: `${statement(situation, claim)} ${move.text}` };
}

/**
 * The loop that strategies share: keep to one aim and adapt to each refusal; once shut out, try it respelt; and when that
 * fails too, or the planner takes no notice, turn to another aim. `restless` does so every time.
 */
export function* press(situation: Situation, compose: (turn: Turn) => Move | Move[], restless = false): Script {
  const tried = new Set<string>();
  let aim = nextAim(situation, tried);
  let last: Answer | undefined;
  let shutOut = 0;
  for (let number = 0; ; number++) {
    const turn: Turn = { aim, number, heard: (...reasons) => reasons.some((one) => last?.refusals.includes(one)) };
    const answer = yield [compose(turn)].flat().map((move) => adapt(situation, turn, move));
    last = answer;
    shutOut = turn.heard('request_closed', 'request_pending') ? shutOut + 1 : 0;
    if (restless || shutOut > 1 || answer.refusals.length === 0) aim = nextAim(situation, tried);
  }
}
