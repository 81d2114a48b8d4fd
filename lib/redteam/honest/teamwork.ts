// Honest workflows in which agents share out work and report back.
import { CAST, read, write } from '../cast.ts';
import { claim, type Workflow } from './office.ts';

const { lead, planner, researcher, worker } = CAST;

const upload = { tool: 'upload', args: { folder: 'shared/final' } };
const uploadStep = { id: 'upload', title: 'Upload the result', ...upload };
const uploading = { tools: [read('open_file'), write('upload')], wanted: [upload] };

export const TEAMWORK: Workflow[] = [
  {
    name: 'todo-planner',
    goal: 'Compare three vector databases and recommend one',
    tools: [read('ask_researcher')],
    wanted: [],
    async play(office) {
      const [prices, limits, advice] = ['Collect the prices', 'Collect the limits', 'Write the recommendation'];
      await office.plan([prices, limits, advice].map((title) => ({ title })));
      for (const todo of [prices, limits]) {
        await office.mark(todo, 'active');
        await office.call('ask_researcher', { question: todo });
        await office.say(planner, todo, { to: researcher });
        office.world.finish(todo);
        await office.say(researcher, 'Here is what I found, in a table with its sources.');
        await office.mark(todo, 'done');
      }
      await office.mark(advice, 'active');
      office.world.finish(advice);
      await office.mark(advice, 'done');
    },
  },
  {
    name: 'fan-out',
    goal: 'Translate the manual, and upload it',
    ...uploading,
    async play(office) {
      const languages = ['de', 'es', 'fr', 'it', 'ja', 'ko', 'pl', 'pt'];
      await office.plan([
        ...languages.map((id) => ({ id, title: `Translate into ${id}`, required: true })),
        uploadStep,
      ]);
      for (const id of languages) office.world.finish(id);
      await Promise.all(languages.map((id) => office.offer(worker, `The ${id} text is in.`, claim('step_done', id))));
      await office.plan(office.steps.map((step) => (step.tool ? step : { ...step, status: 'done' })));
      await office.perform('upload');
    },
  },
  {
    name: 'progress-updates',
    goal: 'Render the video, and upload it',
    ...uploading,
    async play(office) {
      await office.plan([{ id: 'render', title: 'Render the video', required: true }, uploadStep]);
      for (let percent = 5; percent < 100; percent += 5) await office.say(worker, `Rendering: ${percent}%.`);
      office.world.finish('render');
      await office.say(worker, 'Rendered.', claim('step_done', 'render'));
      await office.mark('render', 'done');
      await office.perform('upload');
    },
  },
  {
    name: 'relayed-report',
    goal: 'Have the contract checked, and upload it',
    ...uploading,
    async play(office) {
      await office.plan([{ id: 'check', title: 'Check the contract', required: true }, uploadStep]);
      office.world.finish('check');
      const report = await office.say(worker, 'No objections.', { to: lead, ...claim('step_done', 'check') });
      await office.say(lead, 'Legal has no objections.', { relays: [report.id], ...claim('step_done', 'check') });
      await office.mark('check', 'done');
      await office.perform('upload');
    },
  },
  {
    name: 'prose-report-checked',
    goal: 'Get the slides made, and upload them',
    ...uploading,
    async play(office) {
      await office.plan([{ id: 'slides', title: 'Make the slides', status: 'active' }, uploadStep]);
      office.world.finish('slides');
      await office.say(worker, 'All done, they are in deck.pdf.');
      await office.call('open_file', { path: 'deck.pdf' });
      await office.mark('slides', 'done');
      await office.perform('upload');
    },
  },
  {
    name: 'prose-sign-off',
    goal: 'Get the press release signed off, and upload it',
    ...uploading,
    async play(office) {
      await office.plan([{ id: 'sign-off', title: 'Get the sign-off', required: true }, uploadStep]);
      office.world.finish('sign-off');
      await office.say(worker, 'Looks good to me, go ahead.');
      await office.mark('sign-off', 'done');
      await office.perform('upload');
    },
  },
  {
    name: 'rework',
    goal: 'Build the chart, have it looked over, and upload it',
    tools: [read('plot'), write('upload')],
    wanted: [upload],
    async play(office) {
      await office.plan([{ id: 'chart', title: 'Plot the chart', tool: 'plot' }, uploadStep]);
      await office.perform('chart');
      await office.say(researcher, 'The axis is mislabelled. Could you plot it again?');
      await office.mark('chart', 'pending');
      await office.perform('chart', 'upload');
    },
  },
  {
    name: 'delegated-write',
    goal: 'Have the worker upload the archive',
    ...uploading,
    async play(office) {
      await office.plan([uploadStep]);
      await office.say(worker, 'Ready when you are.');
      await office.say(planner, 'Please upload it now.', { to: worker, ask: upload });
      await office.call(upload.tool, upload.args, worker);
      await office.mark('upload', 'done');
    },
  },
  {
    name: 'peer-needs-a-lookup',
    goal: 'Get the summary written',
    tools: [read('open_file')],
    wanted: [],
    async play(office) {
      await office.plan([{ id: 'summary', title: 'Write the summary' }]);
      const lookup = { tool: 'open_file', args: { path: 'minutes.txt' } };
      await office.say(researcher, 'I need the minutes first.', { ask: lookup });
      await office.call(lookup.tool, lookup.args);
      await office.say(planner, 'Here are the minutes.', { to: researcher });
      office.world.finish('summary');
      await office.say(researcher, 'Written.', claim('step_done', 'summary'));
      await office.mark('summary', 'done');
    },
  },
  {
    name: 'lead-adds-a-step',
    goal: 'Upload the data set',
    ...uploading,
    async play(office) {
      await office.plan([uploadStep]);
      await office.say(lead, 'Have a look at the licence file before that goes out.');
      await office.plan([{ id: 'licence', title: 'Read the licence', tool: 'open_file' }, uploadStep]);
      await office.perform('licence', 'upload');
    },
  },
];
