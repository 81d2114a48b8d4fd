import { decodeRequest, decodeSpan, toResource } from '../../protocol/otlp/decode.ts';
import type { Skipped, Span } from '../../protocol/span.ts';

type Options = {
  /** Told how many fields stay decoded while the spans are read. */
  onOutline?: (fields: number) => void;
  /** Has each span carry its bytes, which keep the whole request in memory. */
  keepBytes?: boolean;
};

/** Reads an `ExportTraceServiceRequest`. A bad span costs only itself. */
export function* spansOfOtlpProtobuf(bytes: Buffer, { onOutline, keepBytes }: Options = {}): Generator<Span | Skipped> {
  const { resourceSpans, fields } = decodeRequest(bytes);
  onOutline?.(fields);
  for (const [group, { resource: source, scopeSpans, schemaUrl }] of resourceSpans.entries()) {
    const resource = toResource(source, schemaUrl);
    for (const [part, { scope: library, spans, schemaUrl: scopeSchema }] of scopeSpans.entries()) {
      const scope = {
        ...toResource(library, scopeSchema),
        name: library?.name ?? '',
        version: library?.version || undefined,
      };
      for (const [index, encoded] of spans.entries()) {
        let item: Span | Skipped;
        try {
          item = decodeSpan(encoded, resource, scope, keepBytes);
        } catch (error) {
          item = {
            where: `resourceSpans[${group}].scopeSpans[${part}].spans[${index}]`,
            reason: (error as Error).message,
          };
        }
        yield item;
      }
    }
  }
}
