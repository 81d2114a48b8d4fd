import type { NextConfig } from 'next';

process.env.NEXT_TELEMETRY_DISABLED = '1';

// Security headers are set in lib/cli/server/page-headers.ts, since each response has its own nonce.
const config: NextConfig = {
  agentRules: false,
  devIndicators: false,
  poweredByHeader: false,
  images: { unoptimized: true },
  experimental: { agentUpgrade: false, optimizePackageImports: ['radix-ui'] },
  turbopack: { root: import.meta.dirname },
  // `npm run typecheck` checks the whole project, so the first start need not wait for it.
  typescript: { ignoreBuildErrors: true },
};

export default config;
