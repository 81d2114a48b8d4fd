// Makes whatever a span holds fit in an event. What is cut says so, and the span keeps the whole.

export function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  const note = `… [cut from ${text.length.toLocaleString('en')} characters]`;
  return text.slice(0, length - note.length).replace(/[\ud800-\udbff]$/, '') + note;
}
