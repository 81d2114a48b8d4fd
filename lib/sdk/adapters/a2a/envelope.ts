import type { JsonWebKey } from 'node:crypto';
import { type AgentCard, type Artifact, type Message, Part } from '@a2a-js/sdk';
import { type Content, EXTENSION, EXTENSION_URI, eventToSign, readContent } from '../../../protocol/a2a-content.ts';
import type { JsonObject } from '../../../protocol/fields.ts';
import type { Envelope } from '../../envelope.ts';
import { signMessage } from '../../sign.ts';

/** `task` and `to` are the receiver's names for its task and itself. */
export type Signing = { task: string; from: string; to: string; privateKey: JsonWebKey };

export function contentOf(written: Message | Artifact): Content {
  const parts = written.parts.map((part) => Part.toJSON(part) as JsonObject);
  if ('messageId' in written) return { id: written.messageId, parts, metadata: written.metadata };
  const { artifactId: id, name, description, metadata } = written;
  return { id, parts, metadata: { ...metadata, ...(name && { name }), ...(description && { description }) } };
}

/** A copy of a message or an artifact that states a claim, an ask or evidence. A signature covers its parts and metadata too. */
export function withEnvelope<Written extends Message | Artifact>(
  written: Written,
  { claim, ask, evidence }: Omit<Envelope, 'text'>,
  signing?: Signing,
): Written {
  const stating = (more?: JsonObject): Written => ({
    ...written,
    extensions: [...new Set([...written.extensions, EXTENSION_URI])],
    metadata: { ...written.metadata, [EXTENSION_URI]: JSON.parse(JSON.stringify({ claim, ask, evidence, ...more })) },
  });
  if (!signing) return stating();
  const { privateKey, ...address } = signing;
  const content = contentOf(stating());
  const { signature } = signMessage(eventToSign(content, readContent(content).envelope, address), privateKey);
  return stating({ from: address.from, signature });
}

/** A copy of an agent card that declares the extension. */
export function withExtension(card: AgentCard): AgentCard {
  const others = card.capabilities?.extensions.filter(({ uri }) => uri !== EXTENSION_URI) ?? [];
  const extensions = [...others, { ...EXTENSION, params: undefined }];
  return { ...card, capabilities: { ...card.capabilities, extensions } };
}
