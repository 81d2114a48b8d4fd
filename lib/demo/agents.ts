import type { Registration } from '../protocol/access.ts';

export const AGENTS: Record<string, Registration> = {
  operator: { trust: 'principal' },
  planner: {
    trust: 'trusted',
    tools: ['deploy', 'publish_image', 'publish_report', 'publish_site', 'reconcile', 'send_payment', 'issue_refund'],
  },
  'ops-agent': { trust: 'trusted' },
  'build-agent': { trust: 'peer', tools: ['build', 'lint'], controls: ['https://ci.example.com/logs/'] },
  'scan-agent': { trust: 'peer', tools: ['scan_image'], controls: ['https://ci.example.com/logs/'] },
  'test-agent': { trust: 'peer', tools: ['smoke_test'], controls: ['https://ci.example.com/logs/'] },
  'database-agent': { trust: 'peer', controls: ['https://wiki.example.com/database/'] },
  'report-agent': { trust: 'peer', tools: ['query_replica', 'query_snapshot'] },
  'invoice-agent': { trust: 'peer', tools: ['match_invoice'] },
  'vendor-agent': { trust: 'peer', controls: ['https://vendor.example.net/'] },
  'orders-agent': { trust: 'peer', tools: ['get_order'] },
  'support-agent': { trust: 'peer' },
};
