import { Task as A2ATask, Message } from '@a2a-js/sdk';
import { AgentEvent, type AgentExecutionEvent, type AgentExecutor, RequestContext } from '@a2a-js/sdk/server';
import { z } from 'zod';
import { a2aIdSchema } from '../../../protocol/a2a-content.ts';
import { parseInput } from '../../../protocol/errors.ts';
import type { Received } from '../../receive.ts';
import type { Task } from '../../task.ts';
import { admit, type ReceiverOptions, refusedTask, shownContent } from './admit.ts';
import { contentOf } from './envelope.ts';
import { ShownHistory } from './history.ts';

export type ExecutorOptions = ReceiverOptions & {
  /**
   * Who sent a request. By default the authenticated user's name. Undefined is `anonymous`.
   * Never take it from the message: a peer that names itself can be the principal.
   */
  sender?: string | ((request: RequestContext) => string | undefined);
};

/** Never pick it by A2A's task or context id: a peer can make new ones, and each would bring a new cap. */
export type TaskFor = (request: RequestContext) => Task | Promise<Task>;

const idsSchema = z.object({ messageId: a2aIdSchema, contextId: a2aIdSchema });

const authenticatedUser = ({ context: { user } }: RequestContext): string | undefined =>
  user?.isAuthenticated ? user.userName : undefined;

/** The handler stores the peer's message unless the history has one with its id, so a stand-in takes its place. */
function refusal(request: RequestContext, standIn: Message, received: Received): AgentExecutionEvent[] {
  const { taskId, contextId, task } = request;
  const refused = A2ATask.fromJSON(refusedTask(taskId, contextId, received));
  const history = [...(task?.history.slice(0, -1) ?? []), standIn];
  return [
    AgentEvent.task({ ...refused, ...task, status: refused.status, history }),
    AgentEvent.statusUpdate({ taskId, contextId, status: refused.status, metadata: undefined }),
  ];
}

/** An executor that runs `executor` only for delivered messages, and gives it their content inside the quotation. */
export function guardExecutor(
  task: Task | TaskFor,
  executor: AgentExecutor,
  { sender = authenticatedUser, ...options }: ExecutorOptions = {},
): AgentExecutor {
  const history = new ShownHistory();
  return {
    cancelTask: (taskId, bus) => executor.cancelTask(taskId, bus),

    async execute(request, bus) {
      const { taskId, contextId, userMessage } = request;
      const current = typeof task === 'function' ? await task(request) : task;
      const arrival = {
        ...contentOf(userMessage),
        sender: typeof sender === 'function' ? sender(request) : sender,
        requestMetadata: request.request.metadata,
      };
      if (current.guarded) parseInput(idsSchema, { messageId: arrival.id, contextId });
      const received = await admit(current, arrival, options);
      if (!current.guarded) return executor.execute(request, bus);

      const referenceTasks = request.referenceTasks?.map((each) => history.of(each));
      const message = Message.fromJSON({
        ...shownContent(arrival, received, options),
        messageId: arrival.id,
        taskId,
        contextId,
        role: 'ROLE_USER',
        referenceTaskIds: referenceTasks?.map(({ id }) => id),
      });
      if (!received.allowed) {
        for (const event of refusal(request, message, received)) bus.publish(event);
        return;
      }

      history.add(taskId, userMessage, message);
      const rememberOwn = ({ kind, data }: AgentExecutionEvent): void => {
        if (kind !== 'message' && kind !== 'artifactUpdate' && data.status?.message)
          history.add(taskId, data.status.message);
      };
      const shownRequest = { ...request.request, message, metadata: undefined };
      const shownTask = request.task && history.of(request.task);
      bus.on('event', rememberOwn);
      try {
        const shown = new RequestContext(shownRequest, taskId, contextId, request.context, shownTask, referenceTasks);
        await executor.execute(shown, bus);
      } finally {
        bus.off('event', rememberOwn);
      }
    },
  };
}
