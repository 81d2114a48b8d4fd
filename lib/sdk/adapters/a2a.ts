export { EXTENSION_URI } from '../../protocol/a2a-content.ts';
export { ANONYMOUS, type ReceiverOptions } from './a2a/admit.ts';
export { type GuardedClient, guardClient } from './a2a/client.ts';
export { type Signing, withEnvelope, withExtension } from './a2a/envelope.ts';
export { type ExecutorOptions, guardExecutor, type TaskFor } from './a2a/executor.ts';
export type { ReplyOptions } from './a2a/replies.ts';
