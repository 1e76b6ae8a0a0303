// "Forget it", for the files of one tab, and the clearing of all that the browser keeps.
import { keep, keptNames, recall } from "./kept.js";
import { outbox } from "./outbox.js";
import { randomName, tabs } from "./tabs.js";
import { ownerOf, vault } from "./vault.js";
import { dropWithheld } from "./withheld.js";

export function listenToOtherTabs() {
  tabs.addEventListener("cleared", startAfresh);
  // A tab that was too busy to answer makes its copies again.
  tabs.addEventListener("forgotten", () => vault.tend());
  if (isForgetting()) finishForgetting();
}

export function isForgetting() {
  return Boolean(recall("forgetting"));
}

/** A closed tab that had one of this tab's files loses all its copies, since the others may be edits of it. */
export function forget() {
  const own = vault.stored.filter((copy) => ownerOf(copy) === tabs.name);
  const contents = [...vault.needed, ...own].map(({ id }) => id.slice(id.indexOf(" ") + 1));
  const holders = vault.stored.filter((copy) => contents.some((id) => copy.id.endsWith(id))).map(ownerOf);
  keep("overflow", null);
  dropWithheld(({ tab }) => tab === tabs.name);
  const others = holders.filter((name) => name !== tabs.name);
  keep("forgetting", others); // So that a reload does not cut it short.
  vault.allow(false);
  return finishForgetting(others);
}

/** @param {string[]} holders */
async function finishForgetting(holders = recall("forgetting")) {
  await vault.discard((copy) => ownerOf(copy) === tabs.name && !vault.keeping);
  const closed = await tabs.closedAmong(holders);
  dropWithheld(({ tab }) => closed.includes(tab));
  await vault.discard((copy) => closed.includes(ownerOf(copy)));
  keep("forgetting", null);
  tabs.tell("forgotten");
  vault.tend();
}

/** For a shared computer: every tab's files, drawings, courses and settings. */
export function clearEverything() {
  keep("era", randomName(), "localStorage");
  tabs.tell("cleared");
  return startAfresh();
}

async function startAfresh() {
  vault.close();
  dropWithheld(() => true);
  await vault.discard(() => true);
  for (const name of keptNames("sessionStorage")) keep(name, null);
  const root = location.pathname.replace(new RegExp(`/${outbox.page}/?$`), "/");
  history.replaceState(null, "", root + (new URLSearchParams(location.search).has("embed") ? "?embed=true" : ""));
  location.reload();
}
