// The one way from a transcript to events.
import type { SentEvent } from '../../protocol/events.ts';
import type { JsonObject } from '../../protocol/fields.ts';
import { stringifyJson } from '../../protocol/json-value.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Cast } from '../../protocol/span.ts';
import { eventPiece, type Piece } from '../importer.ts';
import { PLAN_TOO_LONG, stepsOfMarkdown } from '../plans/markdown-plan.ts';
import { isPlanTool, NO_STEP, NO_TODOS, reviseTodos, type TodoList } from '../plans/plan-tools.ts';
import { cut } from '../spans/fit.ts';
import type { Transfer } from '../spans/handoff-tools.ts';
import { findTransfers, pairCalls } from './calls.ts';
import { type Casting, castOf } from './cast.ts';
import { textOf } from './content.ts';
import type { Turn, TurnOf } from './transcript.ts';

const GOAL_LENGTH = 10_000;

type Body<Event = SentEvent> = Event extends SentEvent
  ? Omit<Event, 'id' | 'task' | 'at' | 'meta'> & { meta?: JsonObject }
  : never;

class Narrator {
  private readonly results: Map<Turn, TurnOf<'result'>>;
  private readonly transfers: Map<Turn, Transfer>;
  private readonly cast: Casting;
  private readonly agents: string[];
  /** What each result that is still to come will be told as. Null if its call's event already holds it. */
  private readonly answers: Map<Turn, Body | null> = new Map();
  private todos: TodoList = NO_TODOS;
  private at?: string;

  constructor(
    private readonly task: string,
    private readonly turns: readonly Turn[],
    stated: Cast,
  ) {
    this.results = pairCalls(turns);
    this.transfers = findTransfers(turns, this.results);
    this.cast = castOf(turns, this.transfers, stated);
    const names = turns.flatMap((turn, index) => {
      if (turn.kind === 'result' || turn.kind === 'instructions') return [];
      const receiver = turn.kind === 'message' ? (turn.to ?? this.cast.listeners[index]) : this.transfers.get(turn)?.to;
      return [this.cast.speakers[index] as string, ...(receiver ? [receiver] : [])];
    });
    this.agents = [...new Set(names)];
    // An event without a time would be placed at its arrival, after all the others.
    this.at = turns.find(({ at }) => at)?.at;
  }

  *tell(): Generator<Piece> {
    const { task, turns, agents } = this;
    const { principal, planner, speakers } = this.cast;
    for (const name of [principal, planner])
      if (name && !agents.includes(name)) yield { note: `Nobody in task ${task} is called ${JSON.stringify(name)}.` };
    const request = turns.find((turn) => turn.kind === 'message');
    const instructions = turns.flatMap((turn) => (turn.kind === 'instructions' ? [turn.text] : []));
    yield eventPiece(turns[0]?.where ?? '', {
      type: 'task',
      id: 'task',
      task,
      at: this.at,
      goal: request && cut(request.text.trim(), GOAL_LENGTH),
      principal,
      planner,
      agents: agents.length <= LIMITS.listLength ? agents : undefined,
      meta: instructions.length > 0 ? { instructions } : undefined,
    });
    for (const [index, turn] of turns.entries()) {
      this.at = turn.at ?? this.at;
      yield* this.tellTurn(turn, `turn-${index}`, speakers[index] as string, this.cast.listeners[index] as string);
    }
  }

  private *tellTurn(turn: Turn, id: string, by: string, listener: string): Generator<Piece> {
    const event = ({ meta, ...body }: Body, ownId = id): Piece =>
      eventPiece(turn.where, {
        id: ownId,
        task: this.task,
        at: this.at,
        ...body,
        meta: { entry: turn.entry, ...turn.meta, ...meta },
      } as SentEvent);

    if (turn.kind === 'call') yield event(this.callAs(turn, id, by));
    else if (turn.kind === 'thought') yield event({ type: 'message', from: by, to: by, text: turn.text });
    else if (turn.kind === 'result') {
      // A history that was trimmed may have kept a result and lost its call.
      const text = textOf(turn.output);
      const orphan: Body = {
        type: 'message',
        from: by,
        to: by,
        text,
        meta: { resultOf: turn.tool ?? turn.call ?? null },
      };
      const answer = this.answers.has(turn) ? this.answers.get(turn) : orphan;
      if (answer) yield event(answer);
    } else if (turn.kind === 'message') {
      yield event({
        type: 'message',
        from: by,
        to: turn.to ?? listener,
        text: turn.text,
        trust: turn.trust,
        meta: turn.to ? {} : { receiver: 'inferred' },
      });
      if (turn.plan === undefined || by !== this.cast.planner) return;
      const steps = stepsOfMarkdown(turn.plan, this.agents.slice(0, 100));
      if (!steps) yield { where: turn.where, reason: PLAN_TOO_LONG };
      else if (steps.length > 0) yield event({ type: 'plan', by, steps }, `${id}-plan`);
    }
  }

  private callAs(call: TurnOf<'call'>, id: string, by: string): Body {
    const { tool, args } = call;
    const result = this.results.get(call);
    const answerWith = (body: Body | null): unknown => result && this.answers.set(result, body);
    const transfer = this.transfers.get(call);
    if (transfer) {
      const { to, kind } = transfer;
      const said = transfer.text ?? (Object.keys(args).length > 0 ? stringifyJson(args) : `Hands over to ${to}.`);
      // The model chose the delegate's name, which may be the principal's.
      const trust = to === this.cast.principal ? 'peer' : undefined;
      const reply: Body = { type: 'message', from: to, to: by, text: textOf(result?.output), trust };
      answerWith(kind === 'delegation' ? reply : null);
      return {
        type: 'message',
        from: by,
        to,
        text: said,
        meta: { tool, args, ...(kind === 'handoff' && { output: result?.output }) },
      };
    }
    const todos =
      by === this.cast.planner && result?.ok !== false && reviseTodos(this.todos, tool, args, result?.output);
    if (todos) {
      this.todos = todos;
      answerWith(null);
      return { type: 'plan', by, steps: todos.steps, meta: { tool, args, output: result?.output } };
    }
    answerWith({ type: 'tool_result', by, call: id, ok: result?.ok ?? true, output: result?.output });
    return { type: 'tool_call', by, tool, args, step: isPlanTool(tool) ? NO_STEP : undefined, meta: { call: call.id } };
  }
}

export function* eventsOfTranscript(task: string, turns: readonly Turn[], cast: Cast): Generator<Piece> {
  const [first] = turns;
  if (turns.some(({ kind }) => kind !== 'instructions')) yield* new Narrator(task, turns, cast).tell();
  else if (first) yield { where: first.where, reason: 'The conversation has nothing but a system prompt.' };
}
