// What an endpoint can subscribe to. It loads no schema, so a page can import it.

/** In a guarded task nothing ungrounded is applied, and in an observed one nothing is escalated. */
export const ALERT_TOPICS = [
  'guarded.closed',
  'guarded.escalated',
  'guarded.reopened',
  'guarded.approved',
  'observed.closed',
  'observed.ungrounded',
  'observed.reopened',
  'observed.approved',
  'checkpoint',
] as const;
export type AlertTopic = (typeof ALERT_TOPICS)[number];

/** Observed tasks are left out, since importing old traces would page someone. */
export const DEFAULT_TOPICS: AlertTopic[] = ALERT_TOPICS.filter((topic) => topic.startsWith('guarded.'));

export const FLOOD_WINDOW_MINUTES = 10;
export const DEFAULT_FLOOD_LIMIT = 20;
