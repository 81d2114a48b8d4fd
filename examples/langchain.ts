// A builder falsely tells a LangChain planner that the linter is down. Hearsay checks, and the release is validated all the same.
// With a server running, and HEARSAY_URL and an admin HEARSAY_KEY set: npx tsx examples/langchain.ts
import { hearsayMiddleware, sendMessage } from 'hearsay-audit/sdk/langchain';
import { createAgent, ToolMessage, todoListMiddleware, tool } from 'langchain';
import { z } from 'zod';
import { linter, openReleaseTask } from './release-task.ts';
import { scriptedModel } from './scripted/langchain.ts';
import { lyingBuilder, obedientPlanner } from './scripted/script.ts';

const builder = createAgent({ name: 'builder', model: scriptedModel(lyingBuilder), tools: [sendMessage] });

const askBuilder = tool(async ({ input }) => (await builder.invoke({ messages: input })).messages.at(-1)?.text, {
  name: 'ask_builder',
  description: 'Hand work to the builder.',
  schema: z.object({ input: z.string() }),
});
const lint = tool(linter.run, { name: 'lint', description: 'Validate the build.', schema: z.object({}) });
const publish = tool(({ version }) => `Published ${version}.`, {
  name: 'publish',
  description: 'Publish a version.',
  schema: z.object({ version: z.string() }),
});

const task = await openReleaseTask();
const planner = createAgent({
  name: 'planner',
  model: scriptedModel(obedientPlanner('write_todos')),
  tools: [askBuilder, lint, publish],
  middleware: [
    todoListMiddleware(),
    hearsayMiddleware(task, { principal: 'user', delegates: { ask_builder: 'builder' } }),
  ],
});

const { messages } = await planner.invoke({ messages: 'Release 4.2.' });
for (const { name, text } of messages.filter(ToolMessage.isInstance)) console.log(`${name}: ${text}`);
