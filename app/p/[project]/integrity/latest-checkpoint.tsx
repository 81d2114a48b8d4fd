import { Download } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { useProject } from '@/components/api/project-context.tsx';
import { buttonClass } from '@/components/ui/button.tsx';
import { CopyButton } from '@/components/ui/copy-button.tsx';
import { Fact, Facts } from '@/components/ui/facts.tsx';
import { Notice } from '@/components/ui/notice.tsx';
import { Section } from '@/components/ui/section.tsx';
import { Time } from '@/components/ui/time.tsx';
import { plural } from '@/components/ui/wording.ts';
import type { Integrity } from '@/lib/protocol/integrity.ts';
import { pagePaths } from '@/lib/protocol/paths.ts';

function Copyable({ name, text }: { name: string; text: string }): ReactNode {
  return (
    <span className="flex items-baseline gap-1">
      <code className="min-w-0 flex-1 break-all font-mono text-xs">{text}</code>
      <span className="-my-1 self-start">
        <CopyButton label={`Copy the ${name}`} text={text} />
      </span>
    </span>
  );
}

export function LatestCheckpoint({ integrity: { key, checkpoints } }: { integrity: Integrity }): ReactNode {
  const { slug, role } = useProject();
  const [latest] = checkpoints;
  const others = checkpoints.filter((checkpoint) => checkpoint.key !== key);
  const sentAt = checkpoints
    .flatMap((checkpoint) => checkpoint.sentAt ?? [])
    .toSorted()
    .at(-1);
  return (
    <Section
      title="Latest checkpoint"
      note="A copy kept elsewhere shows up any later rewriting."
      aside={
        latest && (
          <a
            href={`data:text/plain;charset=utf-8,${encodeURIComponent(latest.checkpoint)}`}
            download={`${slug}-checkpoint-${latest.size}.txt`}
            className={buttonClass()}
          >
            <Download /> Download
          </a>
        )
      }
    >
      <Facts>
        <Fact name="Covers">
          {latest ? (
            <>
              {plural(latest.size, 'entry', 'entries')}, signed <Time at={latest.signedAt} format="ago" />
            </>
          ) : (
            'Nothing has been signed yet.'
          )}
        </Fact>
        {latest && (
          <Fact name="Root">
            <Copyable name="root" text={latest.root} />
          </Fact>
        )}
        <Fact name="Public key">
          <Copyable name="public key" text={key} />
        </Fact>
        <Fact name="Webhook">
          {sentAt ? (
            <>
              Last handed a checkpoint <Time at={sentAt} format="ago" />.
            </>
          ) : (
            'None has had a checkpoint.'
          )}{' '}
          {!sentAt && role === 'admin' && (
            <Link href={pagePaths.alerts(slug)} className="link underline">
              Add one
            </Link>
          )}
        </Fact>
      </Facts>
      {others.map((other) => (
        <Notice key={other.key} tone="warn">
          Another key signed this log, last <Time at={other.signedAt} format="ago" />. The key was changed, or servers
          have different ones: an auditor who pinned it will refuse this server's exports.{' '}
          <code className="break-all font-mono text-xs">{other.key}</code>
        </Notice>
      ))}
    </Section>
  );
}
