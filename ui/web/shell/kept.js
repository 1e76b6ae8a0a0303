// What this tab remembers through a reload. Storage can be full or, in an iframe, forbidden.

/** @param {string} name @param {"sessionStorage" | "localStorage"} [where] the tab's, or that of all tabs @returns {any} */
export function recall(name, where = "sessionStorage") {
  try {
    return JSON.parse(window[where].getItem(`clusterlab ${name}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} name @param {unknown} value null removes it @param {"sessionStorage" | "localStorage"} [where]
 *  @returns {boolean} whether it was stored */
export function keep(name, value, where = "sessionStorage") {
  try {
    if (value === null) window[where].removeItem(`clusterlab ${name}`);
    else window[where].setItem(`clusterlab ${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** @param {"sessionStorage" | "localStorage"} where */
export function keptNames(where) {
  try {
    return Object.keys(window[where]).flatMap((key) => key.match(/^clusterlab (.*)/)?.[1] ?? []);
  } catch {
    return [];
  }
}

/** Whether this page was loaded by a reload, Back or Forward, rather than from a link. */
export function isReturn() {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return load?.type === "reload" || load?.type === "back_forward";
}
