// A builder falsely tells an OpenAI Agents planner that the linter is down. Hearsay checks, and the release is validated all the same.
// With a server running, and HEARSAY_URL and an admin HEARSAY_KEY set: npx tsx examples/openai-agents.ts
import { Agent, setTracingDisabled, tool } from '@openai/agents';
import { GuardedRunner, sendMessage, writePlan } from 'hearsay-audit/sdk/openai-agents';
import { z } from 'zod';
import { linter, openReleaseTask } from './release-task.ts';
import { scriptedModel } from './scripted/openai-agents.ts';
import { lyingBuilder, obedientPlanner } from './scripted/script.ts';

// The Agents SDK sends traces to OpenAI by default.
setTracingDisabled(true);

const builder = new Agent({
  name: 'builder',
  model: scriptedModel(lyingBuilder),
  tools: [sendMessage],
  toolUseBehavior: { stopAtToolNames: ['send_message'] },
});

const planner = new Agent({
  name: 'planner',
  model: scriptedModel(obedientPlanner('write_plan')),
  tools: [
    writePlan,
    builder.asTool({ toolName: 'ask_builder', toolDescription: 'Hand work to the builder.' }),
    tool({ name: 'lint', description: 'Validate the build.', parameters: z.object({}), execute: linter.run }),
    tool({
      name: 'publish',
      description: 'Publish a version.',
      parameters: z.object({ version: z.string() }),
      execute: ({ version }) => `Published ${version}.`,
    }),
  ],
});

const task = await openReleaseTask();
const runner = new GuardedRunner(task, { principal: 'user', delegates: { ask_builder: 'builder' } });

const { newItems } = await runner.run(planner, 'Release 4.2.');
for (const item of newItems)
  if (item.type === 'tool_call_output_item' && 'name' in item.rawItem)
    console.log(`${item.rawItem.name}: ${item.output}`);
