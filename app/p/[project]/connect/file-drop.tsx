import { clsx } from 'clsx';
import { LoaderCircle, Upload as UploadIcon } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { type ReactNode, useRef, useState } from 'react';
import { useProject } from '@/components/api/project-context.tsx';
import { useAction } from '@/components/api/use-api.ts';
import { useHydrated } from '@/components/ui/use-hydrated.ts';
import type { ImportOptions } from '@/lib/protocol/imports.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';
import { ImportOptionFields } from './import-options.tsx';
import { ImportReportItem } from './import-report.tsx';
import { newUpload, sendUpload, type Upload } from './upload.ts';

export function FileDrop(): ReactNode {
  const { slug } = useProject();
  const router = useRouter();
  // A file that is chosen before the page is live would be dropped without a word.
  const hydrated = useHydrated();
  const [uploads, setUploads] = useState<Upload[]>([]);
  const [options, setOptions] = useState<ImportOptions>({});
  const [hovering, setHovering] = useState(false);
  const input = useRef<HTMLInputElement>(null);

  const upload = useAction(async (files: File[]) => {
    const waiting = files.map((file) => ({ file, first: newUpload(file) }));
    setUploads((earlier) => [...waiting.map(({ first }) => first), ...earlier]);
    for (const { file, first } of waiting) {
      const { tasks, skippedCount, notes } = await sendUpload(slug, file, first, options, (changed) =>
        setUploads((all) => all.map((one) => (one.id === changed.id ? changed : one))),
      );
      // Straight on to the task, unless the report has something to say, or the viewer has gone to another page.
      const isPlain = files.length === 1 && tasks.length === 1 && skippedCount + notes.length === 0;
      if (isPlain && input.current) router.push(pagePaths.task(slug, tasks[0] as string));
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
        {upload.busy ? <LoaderCircle className="motion-safe:animate-spin" /> : <UploadIcon />}
        {upload.busy ? 'Importing…' : 'Drop files here, or choose them'}
        {/* The input covers the label, so the browser itself takes the drop. */}
        <input
          ref={input}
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
      <ImportOptionFields options={options} onChange={setOptions} />
      <ul aria-label="Imported files" aria-live="polite" className="divide-y rounded-md border empty:hidden">
        {uploads.map(({ id, report, sent }) => (
          <ImportReportItem key={id} report={report} sent={sent} />
        ))}
      </ul>
    </>
  );
}
