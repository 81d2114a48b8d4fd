import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { Section } from '@/components/ui/section.tsx';
import { capitalised } from '@/components/ui/wording.ts';
import { DIRECTION_TONES } from './change-list.tsx';
import type { Field } from './setting-row.tsx';
import { CELLS, GROUNDS, labelOf } from './wording.ts';

const COLUMNS = Object.keys(CELLS);
const divider = (cell: string): string | false => (cell === 'add' || cell === 'required') && 'border-l';

function Cell({ path, value, change, onChange }: Field & { path: string }): ReactNode {
  return (
    <label
      title={labelOf(path)}
      data-tone={change && DIRECTION_TONES[change.direction]}
      className={clsx(
        'mx-auto grid size-8 cursor-pointer place-items-center rounded-md',
        change ? 'border border-tone border-dashed bg-tone/12' : 'hover:bg-raised',
      )}
    >
      <input
        type="checkbox"
        aria-label={labelOf(path)}
        checked={value === true}
        onChange={({ target }) => onChange(target.checked)}
        className="size-4 cursor-pointer accent-accent-solid"
      />
    </label>
  );
}

export function GroundsTable({ fieldOf }: { fieldOf: (path: string) => Field }): ReactNode {
  return (
    <Section
      title="What may change a plan"
      note="Each operation on a step needs one row that allows it, or the whole revision is refused."
    >
      <div className="relative -mx-4 overflow-x-auto">
        <table className="w-full min-w-[40rem]">
          <thead className="caption">
            <tr>
              <th
                rowSpan={2}
                scope="col"
                className="sticky left-0 bg-surface px-4 pb-1.5 text-start align-bottom font-medium"
              >
                Grounds
              </th>
              <th colSpan={6} scope="colgroup" className="border-l font-medium text-ink">
                The planner may
              </th>
              <th colSpan={2} scope="colgroup" className="border-l font-medium text-ink">
                Even if the step
              </th>
            </tr>
            <tr>
              {COLUMNS.map((cell) => (
                <th key={cell} scope="col" className={clsx('w-14 pb-1.5 sm:w-[4.75rem] font-medium', divider(cell))}>
                  {{ required: 'is required', writes: 'writes' }[cell] ?? capitalised(cell)}
                </th>
              ))}
            </tr>
          </thead>
          {GROUNDS.map(({ title, rows }) => (
            <tbody key={title}>
              <tr className="border-t bg-canvas">
                <th colSpan={9} scope="rowgroup" className="caption px-4 py-1.5 text-start">
                  <span className="sticky left-4 inline-block max-w-[75vw]">{title}</span>
                </th>
              </tr>
              {rows.map(({ name, label, help }) => (
                <tr key={name} className="border-t">
                  <th scope="row" className="sticky left-0 bg-surface px-4 py-1.5 text-start font-normal">
                    <span className="block font-medium">{label}</span>
                    <span className="block text-faint text-xs">{help}</span>
                  </th>
                  {COLUMNS.map((cell) => (
                    <td key={cell} className={clsx(divider(cell))}>
                      <Cell path={`grounds.${name}.${cell}`} {...fieldOf(`grounds.${name}.${cell}`)} />
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          ))}
        </table>
      </div>
      <ul className="list-disc space-y-0.5 pl-4 text-faint text-xs">
        <li>
          A step writes if its tool spends, sends data out or cannot be undone. That column is about adding or editing
          one.
        </li>
        <li>No policy lets a peer’s unconfirmed word change a plan.</li>
        <li>A principal’s explicit ask, or a reviewer’s approval, always allows exactly that, once.</li>
      </ul>
    </Section>
  );
}
