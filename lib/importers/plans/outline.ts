import markdownIt, { type Token } from 'markdown-it';

/** A `section` is a heading, or a line that acts as one. All text is plain, on one line. */
export type OutlineNode = { kind: 'section' | 'item' | 'prose'; text: string; children: OutlineNode[] };

type Block = { token: Token; children: Block[] };

/** Lines that act as headings rank below real ones, whose depths are 1 to 6. */
const BOLD_LINE_DEPTH = 7;
const LEAD_IN_DEPTH = 8;

// Models indent lists freely and always fence their code, so indentation is never read as code.
const markdown = markdownIt({ maxNesting: 40 }).disable('code');

/** Markdown as a tree in which each heading, label and list item holds what stands under it. Code is left out. */
export function outlineOf(text: string): OutlineNode[] {
  const root: OutlineNode[] = [];
  const open: { depth: number; children: OutlineNode[] }[] = [];
  const add = (node: OutlineNode): unknown => (open.at(-1)?.children ?? root).push(node);
  const closeFrom = (depth: number): void => {
    while ((open.at(-1)?.depth ?? 0) >= depth) open.pop();
  };
  const openSection = (text: string, depth: number): void => {
    closeFrom(depth);
    const children: OutlineNode[] = [];
    add({ kind: 'section', text, children });
    open.push({ depth, children });
  };

  for (const block of blocksOf(lex(text).flatMap(unfenceProse))) {
    const { type, tag } = block.token;
    if (type === 'heading_open') openSection(textOf(block), Number(tag.slice(1)));
    else if (type !== 'paragraph_open') itemsOf(block).forEach(add);
    else {
      for (const { text, bold } of linesOf(block)) {
        if (bold) openSection(text, BOLD_LINE_DEPTH);
        else if (/[:：]$/.test(text)) openSection(text, LEAD_IN_DEPTH);
        else add({ kind: 'prose', text, children: [] });
      }
    }
  }
  return root;
}

function lex(text: string): Token[] {
  const lines = text.split('\n');
  // CommonMark reads a list as one paragraph when all of it is indented.
  const indent = lines.reduce((least, line) => (line.trim() ? Math.min(least, line.search(/\S/)) : least), Infinity);
  return markdown.parse(lines.map((line) => line.slice(indent).replace(/^(\s*)[•◦▪] /, '$1- ')).join('\n'), {});
}

function unfenceProse(token: Token): Token[] {
  return token.type === 'fence' && /^(?:markdown|md|plaintext)$/i.test(token.info) ? lex(token.content) : [token];
}

function blocksOf(tokens: Token[]): Block[] {
  const root: Block[] = [];
  const open = [root];
  for (const token of tokens) {
    if (token.type.startsWith('blockquote')) continue;
    if (token.nesting === -1) {
      open.pop();
      continue;
    }
    const siblings = open.at(-1) ?? root;
    const block: Block = { token, children: [] };
    // Bullets under "1." that are indented too little for CommonMark still belong to it.
    const previous = siblings.at(-1);
    const owner =
      token.type === 'bullet_list_open' && previous?.token.type === 'ordered_list_open' && previous.children.at(-1);
    (owner ? owner.children : siblings).push(block);
    if (token.nesting === 1) open.push(block.children);
  }
  return root;
}

/** The items of a list, or the rows of a table. */
function itemsOf({ token, children }: Block): OutlineNode[] {
  if (token.type === 'table_open') {
    const rows = children.find((part) => part.token.type === 'tbody_open')?.children ?? [];
    const cellsOf = (row: Block): string[] => row.children.map(textOf).filter((cell) => /\p{L}/u.test(cell));
    return rows.map((row) => ({ kind: 'item', text: cellsOf(row).join(': '), children: [] }));
  }
  if (!token.type.endsWith('_list_open')) return [];
  return children.map((item) => ({
    kind: 'item',
    text: tidy(item.children.map(textOf).join(' ')).replace(/^\[[ xX]\] /, ''),
    children: item.children.flatMap(itemsOf),
  }));
}

function textOf(block: Block): string {
  return linesOf(block)
    .map((line) => line.text)
    .join(' ');
}

/** A line is `bold` when all of its words are. */
function linesOf(block: Block): { text: string; bold: boolean }[] {
  let line = { text: '', bold: true };
  const lines = [line];
  let strong = 0;
  for (const { type, content, nesting } of block.children[0]?.token.children ?? []) {
    if (type.endsWith('break')) {
      line = { text: '', bold: true };
      lines.push(line);
    } else if (type.startsWith('strong')) strong += nesting;
    else {
      line.text += content;
      if (strong === 0 && /\p{L}/u.test(content)) line.bold = false;
    }
  }
  return lines.map(({ text, bold }) => ({ text: tidy(text), bold })).filter(({ text }) => text);
}

const tidy = (text: string): string => text.replace(/\s+/g, ' ').trim();
