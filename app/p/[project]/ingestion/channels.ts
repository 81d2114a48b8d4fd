import type { Channel } from '@/lib/protocol/ingestion.ts';

export const CHANNEL_LABELS: Record<Channel, string> = {
  otlp: 'OTLP',
  events: 'Events',
  guard: 'Guard',
  import: 'Import',
  judging: 'Background',
};
