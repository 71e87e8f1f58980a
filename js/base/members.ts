/** Sets an own member, even one called `__proto__`. */
export function setMember(target: object, key: string, value: unknown): void {
  if (key in target) {
    Object.defineProperty(target, key, { value, writable: true, enumerable: true, configurable: true });
  } else {
    (target as Record<string, unknown>)[key] = value;
  }
}

/** `Object.assign` for data from the wire, which must not replace a prototype or a method. */
export function copyMembers(target: object, source: object, omitted?: string): void {
  const members = target as Record<string, unknown>;
  for (const key of Object.keys(source)) {
    const value = key === omitted ? undefined : (source as Record<string, unknown>)[key];
    if (value === undefined) continue;
    if (!(key in target)) members[key] = value;
    else if (typeof members[key] === "function") continue;
    else if (Object.hasOwn(target, key)) members[key] = value;
    else setMember(target, key, value);
  }
}
