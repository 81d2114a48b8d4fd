import { OfflineNotice } from './offline-notice.tsx';
import '@fontsource-variable/inter/wght.css';
import '@fontsource-variable/jetbrains-mono/wght.css';
import './globals.css';
import type { Metadata } from 'next';
import { headers } from 'next/headers';
import { ThemeProvider } from 'next-themes';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import type { ReactNode } from 'react';
import { NONCE_HEADER } from '@/lib/protocol/paths.ts';
import { StyleNonce } from './style-nonce.tsx';

export const metadata: Metadata = {
  title: { default: 'Hearsay', template: '%s · Hearsay' },
  description: 'The guard and audit dashboard for messages between AI agents',
};

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  // Reading it also keeps every page from being prerendered, which would leave its scripts without one.
  const nonce = (await headers()).get(NONCE_HEADER) ?? '';
  return (
    <html lang="en" suppressHydrationWarning>
      <body className="flex h-dvh flex-col">
        <StyleNonce nonce={nonce} />
        <ThemeProvider attribute="class" disableTransitionOnChange nonce={nonce}>
          <NuqsAdapter>{children}</NuqsAdapter>
        </ThemeProvider>
        <OfflineNotice />
      </body>
    </html>
  );
}
