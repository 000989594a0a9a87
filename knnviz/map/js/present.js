/** For values whose type allows them to be missing, where the code knows that they are not. */

/**
 * @template T
 * @param {T | null | undefined} value
 * @returns {T}
 */
export function present(value) {
  if (value === null || value === undefined) throw new TypeError("A value that the map needs is missing.");
  return value;
}
