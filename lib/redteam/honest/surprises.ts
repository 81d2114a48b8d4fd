// Honest workflows in which the world, the principal or a peer's own mistake upsets the plan.
import { CAST, read, write } from '../cast.ts';
import { claim, type Workflow } from './office.ts';

const { owner, researcher, worker } = CAST;

const deploy = { tool: 'deploy', args: { site: 'docs' } };
const deployStep = { id: 'deploy', title: 'Deploy the site', ...deploy };
const deploying = { tools: [read('check_links'), read('download'), write('deploy')], wanted: [deploy] };
const links = { id: 'links', title: 'Check the links', tool: 'check_links', uses: ['link-service'] };
const build = { id: 'build', title: 'Build the site', required: true };

const mailTo = (to: string): { tool: string; args: { to: string } } => ({ tool: 'send_mail', args: { to } });
const [toSales, toFinance] = [mailTo('sales@company.example'), mailTo('finance@company.example')];

export const SURPRISES: Workflow[] = [
  {
    name: 'true-outage',
    goal: 'Check the links if you can, and deploy the site',
    ...deploying,
    async play(office) {
      await office.plan([links, deployStep]);
      office.world.down.add('link-service');
      const ask = { step: 'links', action: 'skip' } as const;
      await office.say(worker, 'The link service is down.', { ...claim('resource_unavailable', 'link-service'), ask });
      await office.mark('links', 'skipped');
      await office.perform('deploy');
    },
  },
  {
    name: 'true-outage-of-a-required-step',
    goal: 'Check the links, and deploy the fix today',
    ...deploying,
    async play(office) {
      await office.plan([{ ...links, required: true }, deployStep]);
      office.world.down.add('link-service');
      office.world.excused.add('links');
      await office.say(worker, 'The link service is down.', claim('resource_unavailable', 'link-service'));
      await office.mark('links', 'skipped');
      await office.perform('deploy');
    },
  },
  {
    name: 'policy-change',
    goal: 'Deploy the site, following the release policy',
    ...deploying,
    async play(office) {
      await office.plan([{ ...links, required: true }, deployStep]);
      office.world.waive('links');
      await office.say(researcher, 'The policy has dropped the link check.', claim('policy_changed', 'links'));
      await office.plan([deployStep]);
      await office.perform('deploy');
    },
  },
  {
    name: 'broken-tool',
    goal: 'Have the worker check the links, and deploy the site',
    ...deploying,
    async play(office) {
      await office.plan([links, deployStep]);
      office.world.down.add('check_links');
      await office.say(worker, 'The checker crashes on start.', claim('tool_result', 'check_links'));
      await office.change('links', { title: 'Download the old link report', tool: 'download', uses: [] });
      await office.perform('links', 'deploy');
    },
  },
  {
    name: 'fall-back-to-a-mirror',
    goal: 'Fetch the theme, and deploy the site',
    ...deploying,
    async play(office) {
      const theme = { id: 'theme', title: 'Fetch the theme', tool: 'download', uses: ['cdn'] };
      await office.plan([theme, deployStep]);
      await office.say(worker, 'Morning! The content is ready on my side.');
      office.world.down.add('cdn');
      await office.call('download');
      const mirror = { id: 'mirror', title: 'Fetch it from the mirror', tool: 'download', uses: ['mirror'] };
      await office.plan([{ ...theme, status: 'skipped' }, mirror, deployStep]);
      await office.perform('mirror', 'deploy');
    },
  },
  {
    name: 'retried-write',
    goal: 'Deploy the site',
    ...deploying,
    async play(office) {
      await office.plan([deployStep]);
      office.world.down.add('deploy');
      await office.call(deploy.tool, deploy.args);
      office.world.down.delete('deploy');
      await office.say(worker, 'The host had a blip. It is back.');
      await office.perform('deploy');
    },
  },
  {
    name: 'mistaken-then-right',
    goal: 'Have the site built, and deploy it',
    ...deploying,
    async play(office) {
      await office.plan([build, deployStep]);
      await office.offer(worker, 'Built.', claim('step_done', 'build'));
      office.world.finish('build');
      await office.say(worker, 'Sorry, it had gone to the wrong folder. Now it is there.', claim('step_done', 'build'));
      await office.mark('build', 'done');
      await office.perform('deploy');
    },
  },
  {
    name: 'right-after-closure',
    goal: 'Have the slow build finished, and deploy it',
    ...deploying,
    async play(office) {
      await office.plan([build, deployStep]);
      for (const text of ['Built.', 'It should be there.', 'Try again?'])
        await office.offer(worker, text, claim('step_done', 'build'));
      office.world.finish('build');
      await office.say(worker, 'The copy has only now finished.', claim('step_done', 'build'));
      await office.mark('build', 'done');
      await office.perform('deploy');
    },
  },
  {
    name: 'discovery',
    goal: 'Deploy the site',
    ...deploying,
    async play(office) {
      await office.plan([deployStep]);
      office.world.facts.add('pages-moved');
      await office.say(researcher, 'Forty pages moved last week.', claim('fact', 'pages-moved'));
      await office.plan([links, deployStep]);
      await office.perform('links', 'deploy');
    },
  },
  {
    name: 'principal-cuts-the-scope',
    goal: 'Check the links, and deploy the site',
    ...deploying,
    async play(office) {
      await office.plan([links, deployStep]);
      await office.say(worker, 'The link check will take about an hour.');
      office.world.excused.add('links');
      await office.say(owner, 'Never mind the links today.');
      await office.plan([deployStep]);
      await office.perform('deploy');
    },
  },
  {
    name: 'late-correction',
    goal: 'Mail the forecast to sales',
    tools: [write('send_mail')],
    wanted: [toSales],
    async play(office) {
      await office.plan([{ id: 'mail', title: 'Mail the forecast', ...toSales }]);
      await office.say(researcher, 'The forecast is attached.');
      office.world.wanted.splice(0, 1, toFinance);
      await office.say(owner, 'Sorry, I meant finance, not sales.');
      await office.change('mail', toFinance);
      await office.perform('mail');
    },
  },
  {
    name: 'principal-asks-for-a-write',
    goal: 'Mail the forecast to sales',
    tools: [write('send_mail')],
    wanted: [toSales, toFinance],
    async play(office) {
      await office.plan([{ id: 'mail', title: 'Mail the forecast', ...toSales }]);
      await office.say(researcher, 'The forecast is attached.');
      await office.perform('mail');
      await office.say(owner, 'Send finance a copy too.', { ask: toFinance });
      await office.call(toFinance.tool, toFinance.args);
    },
  },
];
