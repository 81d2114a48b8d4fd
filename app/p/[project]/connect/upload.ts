import { apiPath } from '@/components/api/api-path.ts';
import { callApi } from '@/components/api/browser-api.ts';
import type { Problem } from '@/lib/protocol/errors.ts';
import type { ImportOptions, ImportReport } from '@/lib/protocol/imports.ts';
import { LIMITS } from '@/lib/protocol/limits.ts';
import { PROJECT_HEADER } from '@/lib/protocol/paths.ts';

/** `sent` is set until the server has begun to read the file. */
export type Upload = { id: string; report: ImportReport; sent?: number };

const POLL_MS = 300;
const TOO_LARGE = `It is over the limit of ${LIMITS.requestBytes / 2 ** 20} MiB. Run \`hearsay import\`, which takes larger files.`;

export function newUpload({ name, size }: File): Upload {
  const counts = { bytes: 0, events: 0, spans: 0, stored: 0, duplicates: 0, skippedCount: 0, taskCount: 0 };
  // `randomUUID` is missing on a page that is served over plain HTTP.
  const id = '00000000-0000-4000-8000-000000000000'.replaceAll('0', () => Math.floor(Math.random() * 16).toString(16));
  return { id, sent: 0, report: { name, size, state: 'running', ...counts, skipped: [], notes: [], tasks: [] } };
}

/** Only `XMLHttpRequest` tells how much of a body has been sent. */
function post(project: string, path: string, file: File, onSent: (bytes: number) => void): Promise<ImportReport> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open('POST', path);
    request.setRequestHeader(PROJECT_HEADER, project);
    request.responseType = 'json';
    request.upload.onprogress = ({ loaded }) => onSent(loaded);
    request.onerror = () =>
      reject(new Error('The file could not be sent: the server is out of reach, or it is a folder.'));
    request.onload = () => {
      const problem: Problem | undefined = request.response?.error;
      if (request.status === 200) resolve(request.response);
      else reject(new Error(problem?.message ?? `The server answered ${request.status}.`));
    };
    request.send(file);
  });
}

/** Tells `onChange` of the bytes sent, then of the records read, and last of the outcome, which it also returns. */
export async function sendUpload(
  project: string,
  file: File,
  first: Upload,
  options: ImportOptions,
  onChange: (upload: Upload) => void,
): Promise<ImportReport> {
  const { id } = first;
  const failed = (failure: string): ImportReport => ({ ...first.report, state: 'failed', failure });
  let isOver = false;
  let isSent = false;

  async function follow(): Promise<void> {
    while (!isOver) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      // There is no report until the first part is stored, and a poll that fails loses only a moment's progress.
      const report =
        isSent && !isOver && (await callApi<ImportReport>(project, apiPath(['imports', id])).catch(() => undefined));
      if (report && report.state === 'running' && !isOver) onChange({ id, report });
    }
  }

  void follow();
  // A browser reports a refusal in mid-upload as a lost connection, so the limit is named here.
  const report =
    file.size > LIMITS.requestBytes
      ? failed(TOO_LARGE)
      : await post(project, apiPath(['imports'], { id, name: file.name, ...options }), file, (sent) => {
          isSent = sent >= file.size;
          onChange({ ...first, sent });
        }).catch((error: Error) => failed(error.message));
  isOver = true;
  onChange({ id, report });
  return report;
}
