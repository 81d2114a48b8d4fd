// How a replayed decision can differ. It loads no schema, so a page can import it.
export const EFFECTS = ['allowed', 'stopped', 'unqueued', 'queued', 'other'] as const;
export type Effect = (typeof EFFECTS)[number];

export const EFFECT_LABELS: Record<Effect, string> = {
  allowed: 'now allowed',
  stopped: 'now stopped',
  unqueued: 'no longer closed or escalated',
  queued: 'now closed or escalated',
  other: 'otherwise different',
};

export type EffectCounts = Record<Effect, number>;

export const REPLAY_CAVEAT =
  "Replay judges what the agents did send. After a task's first difference they would have reacted differently, so take the later ones as hints.";

export const noEffects = (): EffectCounts => ({ allowed: 0, stopped: 0, unqueued: 0, queued: 0, other: 0 });

export const totalOf = (counts: EffectCounts): number => EFFECTS.reduce((sum, effect) => sum + counts[effect], 0);
