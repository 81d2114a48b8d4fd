/** The address to link to, if `source` is a plain web address. */
export function safeUrl(source: string): string | undefined {
  if (!URL.canParse(source)) return undefined;
  const url = new URL(source);
  // Credentials let `https://ci.example@evil.example` pass for another host.
  return /^https?:$/.test(url.protocol) && !url.username && !url.password ? url.href : undefined;
}
