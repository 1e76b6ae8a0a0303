// What an entry of the history leaves out because it comes from private rows. A page cannot delete entries,
// nor a closed tab's sessionStorage, so this is in localStorage, under "withheld TAB TIME SESSION STEP SIZE".
import { keep, keptNames, recall } from "./kept.js";
import { tabs } from "./tabs.js";

const HOUR = 3600 * 1000;
/** For one tab. All tabs share about five million. */
const MOST_CHARACTERS = 1_500_000;
const MOST_RECORDS = 100;

/** @typedef {{session: string, step: number}} Step */
/** @typedef {Record<string, string>} Withheld tokens from ui/session/tokens.py */

/** Newest first. */
function records() {
  const all = keptNames("localStorage").filter((name) => name.startsWith("withheld ")).map((name) => {
    const [, tab, time, session, step, size] = name.split(" ");
    return { name, tab, time: Number(time), session, step: Number(step), size: Number(size) };
  });
  return all.sort((one, other) => other.time - one.time || other.step - one.step);
}

/** @param {Step} one @param {Step | null} other */
export function sameStep(one, other) {
  return one.session === other?.session && one.step === other.step;
}

/** @param {Step} step @returns {Withheld | null} */
export function withheldAt(step) {
  const [overflow, record] = [recall("overflow"), records().find((each) => sameStep(each, step))];
  if (sameStep(step, overflow)) return overflow.withheld;
  return record ? recall(record.name, "localStorage") : null;
}

/** @param {Step} entry @param {Withheld} withheld @returns {boolean} whether a reload would find it */
export function withhold({ session, step }, withheld) {
  const text = JSON.stringify(withheld);
  const own = records().filter(({ tab }) => tab === tabs.name);
  const before = own.find((each) => sameStep(each, { session, step }));
  if (before && Date.now() - before.time < HOUR && JSON.stringify(recall(before.name, "localStorage")) === text) return true;
  let [count, size] = [1, text.length];
  for (const each of own) {
    if (each === before || ++count > MOST_RECORDS || (size += each.size) > MOST_CHARACTERS) keep(each.name, null, "localStorage");
  }
  keep("overflow", null);
  if (!Object.keys(withheld).length) return true;
  const name = `withheld ${tabs.name} ${Date.now()} ${session} ${step} ${text.length}`;
  return keep(name, withheld, "localStorage") || keep("overflow", { session, step, withheld });
}

/** @param {(record: {tab: string, time: number}) => boolean} isUnwanted */
export function dropWithheld(isUnwanted) {
  for (const { name } of records().filter(isUnwanted)) keep(name, null, "localStorage");
}
