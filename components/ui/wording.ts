export function formatCount(count: number): string {
  return count.toLocaleString('en');
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** `needs_verification` as `needs verification`. */
export function words(code: string): string {
  return code.replaceAll('_', ' ');
}

export function capitalised(code: string): string {
  return code.charAt(0).toUpperCase() + words(code.slice(1));
}
