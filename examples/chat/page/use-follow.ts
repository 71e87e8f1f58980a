// Keeps the end of a scrolling element in view, unless the user has scrolled up.
import { useCallback, useEffect, useRef } from "react";

const NEAR_END_PX = 8;

export function useFollow() {
  const scroller = useRef<HTMLElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(true);
  const lastTop = useRef(0);

  const follow = useCallback(() => {
    isFollowing.current = true;
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
    lastTop.current = scroller.current?.scrollTop ?? 0;
  }, []);

  // The content grows with an answer or as an image loads, and the element shrinks as the draft grows.
  useEffect(() => {
    const observer = new ResizeObserver(() => isFollowing.current && follow());
    for (const { current } of [scroller, content]) observer.observe(current as HTMLElement);
    return () => observer.disconnect();
  }, [follow]);

  function onScroll() {
    const { scrollHeight, scrollTop, clientHeight } = scroller.current as HTMLElement;
    // The content may have grown since the scroll, so only a move upwards ends the following.
    if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) isFollowing.current = true;
    else if (scrollTop < lastTop.current) isFollowing.current = false;
    lastTop.current = scrollTop;
  }

  return { scroller, content, onScroll, follow };
}
