import { type RefObject, type UIEventHandler, useLayoutEffect, useRef } from 'react';

const NEAR = 40;

/** Keeps a list that the viewer has scrolled to its end there as it grows. Returns the list's scroll handler. */
export function useFollowEnd(scroller: RefObject<HTMLElement | null>, height: number, isOn: boolean): UIEventHandler {
  const isAtEnd = useRef(false);
  useLayoutEffect(() => {
    if (isOn && isAtEnd.current) scroller.current?.scrollTo({ top: height });
  }, [scroller, height, isOn]);
  return ({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
    isAtEnd.current = isOn && scrollHeight - scrollTop - clientHeight < NEAR;
  };
}
