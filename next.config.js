// JavaScript, because an installed server reads this file at each start, and Next would need its compiler for TypeScript.
process.env.NEXT_TELEMETRY_DISABLED = '1';

// Security headers are set in lib/cli/server/page-headers.ts, since each response has its own nonce.
/** @type {import('next').NextConfig} */
const config = {
  agentRules: false,
  devIndicators: false,
  poweredByHeader: false,
  images: { unoptimized: true },
  // With `useOffline`, a navigation waits for a server that is down, where it would end on the browser's error page.
  experimental: { agentUpgrade: false, optimizePackageImports: ['radix-ui'], useOffline: true },
  turbopack: { root: import.meta.dirname },
  // `npm run typecheck` checks the whole project, so the first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
};

export default config;
