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
  for (const key of Object.keys(source)) {
    const value = key === omitted ? undefined : Reflect.get(source, key);
    if (value !== undefined && typeof Reflect.get(target, key) !== "function") setMember(target, key, value);
  }
}
