// An alert as each kind of receiver takes it.
import { Webhook } from 'standardwebhooks';
import { headlineOf, pageOfAlert } from '../../protocol/alert-wording.ts';
import type { Alert } from '../../protocol/alerts.ts';
import type { LeasedDelivery } from '../../store/alerts/deliveries.ts';
import type { Post } from './post.ts';

const TYPES: Record<Alert['kind'], string> = {
  closed: 'request.closed',
  escalated: 'request.escalated',
  reopened: 'request.reopened',
  approved: 'request.approved',
  ungrounded: 'plan.ungrounded',
  checkpoint: 'record.checkpoint',
  digest: 'alerts.digest',
  test: 'alerts.test',
};

/** These three are all that Slack reads as markup for mentions and links. */
function escapeForSlack(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

function detailsOf(alert: Alert): string[] {
  if (alert.kind === 'checkpoint') return [alert.checkpoint];
  if (!('task' in alert)) return [];
  return [`Task: ${alert.task}`, 'peer' in alert ? `Peer: ${alert.peer}` : `Planner: ${alert.by}`];
}

/** Slack refuses a whole message if a section's text is longer. */
const SECTION_LENGTH = 3000;

/** Long ids, percent-encoded, can pass the limit together. The link then leads to the task, without its event. */
function linkForSlack(link: string, label: string): string {
  const markup = (url: string): string => `<${escapeForSlack(url)}|${label}>`;
  return markup(link).length <= SECTION_LENGTH ? markup(link) : markup(link.replace(/\?.*/, ''));
}

/** Agents' text goes only in `plain_text`, which Slack does not parse. In the link it is percent-encoded. */
function slackMessage(alert: Alert, project: string, link: string): object {
  const plain = (text: string): object => ({ type: 'plain_text', text: escapeForSlack(text), emoji: false });
  const headline = escapeForSlack(headlineOf(alert));
  return {
    text: `Hearsay, ${escapeForSlack(project)}: ${headline}`,
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks: [
      { type: 'section', text: { type: 'mrkdwn', text: linkForSlack(link, headline), verbatim: true } },
      { type: 'context', elements: [`Project: ${project}`, ...detailsOf(alert)].map(plain) },
    ],
  };
}

export function toPost({ id, project, alert, url, format, secret }: LeasedDelivery, origin: string): Post {
  const link = origin + pageOfAlert(project, alert);
  if (format === 'slack') return { url, headers: {}, body: JSON.stringify(slackMessage(alert, project, link)) };

  const { kind, at, ...details } = alert;
  const data = { project, summary: headlineOf(alert), url: link, ...details };
  const body = JSON.stringify({ type: TYPES[kind], timestamp: at, data });
  const now = new Date();
  const headers = {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Webhook(secret as string).sign(id, now, body),
  };
  return { url, headers, body };
}
