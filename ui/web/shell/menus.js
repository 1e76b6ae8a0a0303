// A menu closes once it has been used, and leaves the keys to the player.

const CHOICES = "button:not([aria-haspopup]), [role=radio], [role=option], [role=menuitem], label:has([type=checkbox])";
/** Where the visitor is likely to go on with the same control. */
const KEEPS_FOCUS = "[role=dialog], [role=group]:has([role=combobox]), [aria-multiselectable=true]";

/** @param {HTMLElement} player @param {HTMLDetailsElement} saveMenu @param {AbortSignal} signal */
export function tendMenus(player, saveMenu, signal) {
  // Streamlit gives the focus back to a menu as it closes, so this has to come after.
  const refocus = () => setTimeout(() => requestAnimationFrame(() => {
    if (!document.querySelector("[role=dialog][aria-modal=true]")) player.focus({ preventScroll: true });
  }));
  document.addEventListener("click", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (!saveMenu.contains(target)) saveMenu.open = false;
    const clicked = target.closest(CHOICES);
    // Whoever chose by keyboard keeps their place in the tab order.
    if (event.detail && clicked && !clicked.closest(KEEPS_FOCUS)) refocus();
  }, { capture: true, signal });
  player.addEventListener("change", ({ target }) => target instanceof HTMLSelectElement && target.matches(":hover") && refocus());
  document.addEventListener("keydown", ({ key }) => key === "Escape" && (saveMenu.open = false), { signal });
}
