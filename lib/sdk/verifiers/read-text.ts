export const LARGEST_DOCUMENT = 1024 * 1024;

/** Throws past `maxBytes`, since the part that was not read could say the opposite. */
export async function readText(
  chunks: AsyncIterable<Uint8Array>,
  maxBytes: number = LARGEST_DOCUMENT,
): Promise<string> {
  const read: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw new Error(`The document is larger than the limit of ${maxBytes} bytes.`);
    read.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(read));
}
