const counts = new Intl.NumberFormat('en');

export function formatCount(count: number): string {
  return counts.format(count);
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

/** `needs_verification` as `needs verification`. */
export function words(code: string): string {
  return code.replaceAll('_', ' ');
}

export function capitalised(code: string): string {
  return code.charAt(0).toUpperCase() + words(code.slice(1));
}

/** Never rounded to nothing or to everything, so that one in a thousand does not read as 0%. */
export function percent(share: unknown): string {
  const exact = Number(share) * 100;
  return `${exact > 0 && exact < 100 ? Math.min(Math.max(Math.round(exact), 1), 99) : exact}%`;
}
