// What this tab remembers through a reload. Storage can be full or, in an iframe, forbidden.

/** @param {string} name @returns {any} */
export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(`clusterlab ${name}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} name @param {unknown} value @returns {boolean} whether it was stored */
export function keep(name, value) {
  try {
    sessionStorage.setItem(`clusterlab ${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** Whether this page was loaded by a reload, Back or Forward, rather than from a link. */
export function isReturn() {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return load?.type === "reload" || load?.type === "back_forward";
}
