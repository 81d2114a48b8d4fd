import { clsx } from 'clsx';
import { LoaderCircle, Upload } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { apiPath } from '@/components/api/api-path.ts';
import { callApi } from '@/components/api/browser-api.ts';
import { useProject } from '@/components/api/project-context.tsx';
import { useAction } from '@/components/api/use-api.ts';
import { useHydrated } from '@/components/ui/use-hydrated.ts';
import type { ImportAnswer } from '@/lib/protocol/imports.ts';
import { LIMITS } from '@/lib/protocol/limits.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import { type Imported, ImportResult } from './import-result.tsx';

async function importFile(project: string, file: File): Promise<Omit<Imported, 'position'>> {
  const { name } = file;
  // A browser reports a refusal in mid-upload as a lost connection, so the limit is named here.
  if (file.size > LIMITS.requestBytes)
    return { name, failure: `It is over the limit of ${LIMITS.requestBytes / 2 ** 20} MiB.` };
  try {
    return { name, answer: await callApi<ImportAnswer>(project, apiPath(['imports']), { method: 'POST', file }) };
  } catch (error) {
    return { name, failure: (error as Error).message };
  }
}

export function FileDrop(): ReactNode {
  const { slug } = useProject();
  const router = useRouter();
  // A file that is chosen before the page is live would be dropped without a word.
  const hydrated = useHydrated();
  const [results, setResults] = useState<Imported[]>([]);
  const [hovering, setHovering] = useState(false);

  const upload = useAction(async (files: File[]) => {
    for (const file of files) {
      const result = await importFile(slug, file);
      setResults((earlier) => [...earlier, { ...result, position: earlier.length }]);
      const [task, ...others] = result.answer?.skippedCount === 0 ? result.answer.tasks : [];
      if (files.length === 1 && task && others.length === 0) router.push(pagePaths.task(slug, task));
    }
  });

  return (
    <>
      <label
        className={clsx(
          'relative flex h-24 items-center justify-center gap-2 rounded-md border border-dashed text-soft outline-accent hover:bg-canvas has-focus-visible:outline-2',
          hovering ? 'border-accent bg-chain' : 'border-line-strong',
        )}
      >
        {upload.busy ? <LoaderCircle className="motion-safe:animate-spin" /> : <Upload />}
        {upload.busy ? 'Importing…' : 'Drop files here, or choose them'}
        {/* The input covers the label, so the browser itself takes the drop. */}
        <input
          type="file"
          multiple
          disabled={upload.busy || !hydrated}
          className="absolute inset-0 size-full cursor-pointer opacity-0"
          onDragEnter={() => setHovering(true)}
          onDragLeave={() => setHovering(false)}
          onDrop={() => setHovering(false)}
          onChange={({ target }) => {
            upload.run([...(target.files ?? [])]);
            target.value = '';
          }}
        />
      </label>
      <ul aria-label="Imported files" aria-live="polite" className="divide-y rounded-md border empty:hidden">
        {results.map((result) => (
          <ImportResult key={result.position} result={result} />
        ))}
      </ul>
    </>
  );
}
