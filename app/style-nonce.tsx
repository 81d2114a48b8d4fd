'use client';

import { setNonce } from 'get-nonce';
import { useState } from 'react';

/** Lets Radix's dialogs add the style that locks scrolling. The policy stays the document's, so the first nonce holds. */
export function StyleNonce({ nonce }: { nonce: string }): null {
  useState(() => setNonce(nonce));
  return null;
}
