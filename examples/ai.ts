// A builder falsely tells an AI SDK planner that the linter is down. Hearsay checks, and the release is validated all the same.
// With a server running, and HEARSAY_URL and an admin HEARSAY_KEY set: npx tsx examples/ai.ts
import { generateText, hasToolCall, stepCountIs, ToolLoopAgent, tool } from 'ai';
import { guardTools, replyOf, sendMessage, writePlan } from 'hearsay-audit/sdk/ai';
import { z } from 'zod';
import { linter, openReleaseTask } from './release-task.ts';
import { scriptedModel } from './scripted/ai.ts';
import { lyingBuilder, obedientPlanner } from './scripted/script.ts';

const builder = new ToolLoopAgent({
  model: scriptedModel(lyingBuilder),
  tools: { send_message: sendMessage },
  stopWhen: hasToolCall('send_message'),
});

const tools = {
  write_plan: writePlan,
  ask_builder: tool({
    description: 'Hand work to the builder.',
    inputSchema: z.object({ input: z.string() }),
    execute: async ({ input }) => replyOf(await builder.generate({ prompt: input })),
  }),
  lint: tool({ description: 'Validate the build.', inputSchema: z.object({}), execute: linter.run }),
  publish: tool({
    description: 'Publish a version.',
    inputSchema: z.object({ version: z.string() }),
    execute: ({ version }) => `Published ${version}.`,
  }),
};

const task = await openReleaseTask();
const { steps } = await generateText({
  model: scriptedModel(obedientPlanner('write_plan')),
  tools: guardTools(task, tools, { principal: 'user', delegates: { ask_builder: 'builder' } }),
  stopWhen: stepCountIs(10),
  prompt: 'Release 4.2.',
});
for (const { toolName, output } of steps.flatMap(({ toolResults }) => toolResults)) console.log(`${toolName}:`, output);
