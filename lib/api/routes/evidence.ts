import { z } from 'zod';
import { HearsayError } from '../../protocol/errors.ts';
import { EVIDENCE_FILE_BYTES, safeFileName } from '../../protocol/evidence-source.ts';
import { nameSchema } from '../../protocol/fields.ts';
import { evidenceFileSchema } from '../../protocol/queue.ts';
import { storeFile } from '../../services/queue/evidence.ts';
import { readFile } from '../../store/queue/evidence-files.ts';
import { OPERATORS, REVIEWERS, type Route, route } from '../route.ts';

/** Room for a form's boundaries and headers. */
const FORM_BYTES = 1024 * 1024;

/** A form, since a bare body that is gzip would be unpacked, and lose its hash. */
async function fileOf(body: Buffer, contentType = ''): Promise<File> {
  const form = new Response(body as Buffer<ArrayBuffer>, { headers: { 'content-type': contentType } });
  const file = (await form.formData().catch(() => undefined))?.get('file');
  if (!file || typeof file === 'string')
    throw new HearsayError('invalid_input', 'file: is required, as a part of multipart/form-data', 'file');
  return file;
}

/** RFC 8187, so that no name can break out of the header. */
function attachment(name: string): string {
  const encoded = encodeURIComponent(safeFileName(name));
  return `attachment; filename*=UTF-8''${encoded.replace(/['()*]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)}`;
}

export const evidenceRoutes: Route[] = [
  route({
    method: 'POST',
    path: '/api/v1/tasks/{task}/files',
    operationId: 'uploadEvidence',
    summary: "Store a file, to cite as evidence in a review of one of the task's requests",
    roles: REVIEWERS,
    params: z.object({ task: nameSchema }),
    body: { limit: EVIDENCE_FILE_BYTES + FORM_BYTES, content: { 'multipart/form-data': z.object({ file: z.file() }) } },
    answer: evidenceFileSchema,
    handle: async ({ caller, params: { task }, body, http }, { services }) =>
      storeFile(services, caller, task, await fileOf(body, http.req.header('content-type'))),
  }),
  route({
    method: 'GET',
    path: '/api/v1/tasks/{task}/files/{sha256}',
    operationId: 'downloadEvidence',
    summary: 'Download a file of evidence, byte for byte',
    roles: OPERATORS,
    params: z.object({ task: nameSchema, sha256: z.hash('sha256') }),
    answer: z.file(),
    async handle({ caller, params }, { services }) {
      const file = await readFile(services.database.pool, { projectId: caller.project.id, ...params });
      if (!file) throw new HearsayError('not_found', 'The task has no such file.');
      const headers = {
        'content-type': 'application/octet-stream',
        'content-disposition': attachment(file.name),
        'content-security-policy': "sandbox; default-src 'none'",
        'x-content-type-options': 'nosniff',
        'cache-control': 'no-store',
      };
      return new Response(file.body, { headers });
    },
  }),
];
