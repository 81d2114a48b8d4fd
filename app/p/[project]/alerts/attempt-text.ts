import type { DeliveryAttempt } from '@/lib/protocol/alerts.ts';

export function attemptText({ status, error, durationMs }: DeliveryAttempt): string {
  return error ?? `Answered ${status} in ${durationMs} ms.`;
}
