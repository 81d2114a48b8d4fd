import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { callApi } from '@/components/api/browser-api.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useAction } from '@/components/api/use-api.ts';
import { Button } from '@/components/ui/button.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import type { Link } from '@/lib/protocol/views.ts';

export function LoadDemo(): ReactNode {
  const { slug } = useProject();
  const router = useRouter();
  const load = useAction(async () => {
    const { url } = await callApi<Link>(slug, apiPath(['demo']), { method: 'POST' });
    // The cookie belongs to the host in the address bar, which may not be the server's name for itself.
    router.push(new URL(url, location.href).pathname);
    router.refresh();
  });
  return (
    <>
      <Button look="primary" busy={load.busy} onClick={() => load.run()}>
        Load the demo
      </Button>
      {load.error && <Notice tone="bad">{load.error.message}</Notice>}
    </>
  );
}
