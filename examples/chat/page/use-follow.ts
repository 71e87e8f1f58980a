// Keeps the end of a scrolling element in view, unless the user has scrolled up.
import { useCallback, useEffect, useLayoutEffect, useRef } from "react";

const NEAR_END_PX = 8;

export function useFollow() {
  const ref = useRef<HTMLElement>(null);
  const isFollowing = useRef(true);

  const showEnd = useCallback(() => {
    if (isFollowing.current) ref.current?.scrollTo({ top: ref.current.scrollHeight });
  }, []);

  useLayoutEffect(showEnd);

  // The element shrinks as the draft grows.
  useEffect(() => {
    const observer = new ResizeObserver(showEnd);
    observer.observe(ref.current as HTMLElement);
    return () => observer.disconnect();
  }, [showEnd]);

  return {
    ref,
    onScroll() {
      const { scrollHeight, scrollTop, clientHeight } = ref.current as HTMLElement;
      isFollowing.current = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
    },
    follow() {
      isFollowing.current = true;
    },
  };
}
