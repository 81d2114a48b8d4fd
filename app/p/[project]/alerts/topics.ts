import { ALERT_TOPICS, type AlertTopic } from '@/lib/protocol/alert-topics.ts';

export const TOPIC_GROUPS = [
  { prefix: 'guarded.', name: 'Guarded tasks' },
  { prefix: 'observed.', name: 'Observed and imported tasks' },
  { prefix: 'checkpoint', name: 'The record' },
].map(({ prefix, name }) => ({ name, topics: ALERT_TOPICS.filter((topic) => topic.startsWith(prefix)) }));

export const TOPIC_NAMES: Record<AlertTopic, string> = {
  'guarded.closed': 'Closed',
  'guarded.escalated': 'Escalated',
  'guarded.reopened': 'Reopened',
  'guarded.approved': 'Approved',
  'observed.closed': 'Would have closed',
  'observed.ungrounded': 'Ungrounded change',
  'observed.reopened': 'Reopened',
  'observed.approved': 'Approved',
  checkpoint: 'Signed checkpoints',
};
