// All that we know of Streamlit's markup, which is no part of its interface. A browser test finds each part.
// Should one go, a style or a convenience is lost, and nothing throws.

const TEST_IDS = {
  app: "stApp",
  header: "stHeader",
  status: "stStatusWidget",
  drawer: "stSidebar",
  "drawer-opener": "stExpandSidebarButton",
  "drawer-closer": "stSidebarCollapseButton",
  main: "stMain",
  page: "stMainBlockContainer",
  column: "stVerticalBlock",
  wrapper: "stLayoutWrapper",
  element: "stElementContainer",
  html: "stHtml",
  caption: "stCaptionContainer",
  markdown: "stMarkdownContainer",
  dropzone: "stFileUploaderDropzone",
  "dropzone-hint": "stFileUploaderDropzoneInstructions",
  "text-box": "stTextInputRootElement",
  "typing-hint": "InputInstructions",
  dialog: "stDialog",
  button: "stButton",
  submit: "stFormSubmitButton",
  form: "stForm",
  "text-input": "stTextInput",
  "number-input": "stNumberInput",
  "text-area": "stTextArea",
  "select-box": "stSelectbox",
};

const SLOW_MILLISECONDS = 300;

/** A selector for each part. */
export const PARTS = Object.fromEntries(Object.entries(TEST_IDS).map(([name, id]) => [name, `[data-testid="${id}"]`]));

/** Style sheets write a part as `:--name`. @param {string} css */
export function withParts(css) {
  return css.replace(/:--([a-z-]+)/g, (written, name) => PARTS[name] ?? written);
}

/** @param {string} selector @returns {HTMLElement | null} */
function find(selector) {
  return document.querySelector(withParts(selector));
}

/** Whether Streamlit says that its socket is not open. */
export function isDisconnected() {
  return (find(":--app")?.dataset.testConnectionState ?? "CONNECTED") !== "CONNECTED";
}

/** @param {() => void} onChange */
export function watchConnection(onChange) {
  const app = find(":--app");
  if (app) new MutationObserver(onChange).observe(app, { attributeFilter: ["data-test-connection-state"] });
}

export function isRunning() {
  return (find(":--app")?.dataset.testScriptState ?? "notRunning") !== "notRunning";
}

/** @param {() => void} onChange told as a run begins or ends */
export function watchRuns(onChange) {
  const app = find(":--app");
  if (app) new MutationObserver(onChange).observe(app, { attributeFilter: ["data-test-script-state"] });
}

/** Spare the browser two things that Streamlit does at every run, and that nobody sees in a quick one. */
export function lightenRuns() {
  // It starts a fade on each element, which gives each a layer to paint. app.css holds that back until now.
  let timer = 0;
  watchRuns(() => {
    clearTimeout(timer);
    if (isRunning()) timer = setTimeout(() => document.body.classList.add("cl-slow"), SLOW_MILLISECONDS);
    else document.body.classList.toggle("cl-slow", false);
  });
  // It reports to the page around its frame. With none, it hears itself, and checks each message's origin at length.
  if (parent !== window) return;
  const post = postMessage;
  window.postMessage = (message, ...rest) => message?.stCommVersion || Reflect.apply(post, window, [message, ...rest]);
}

/** Streamlit's dialog about an outage would block the pad and the player, which need no server. */
export function dismissOutageDialog() {
  for (const dialog of document.querySelectorAll(PARTS.dialog)) {
    if (dialog.textContent?.startsWith("Connection error")) dialog.querySelector("button")?.click();
  }
}

/** Streamlit leaves a phone's drawer of pages open over the page that was chosen. @param {MouseEvent} event */
export function closeDrawer({ target }) {
  if (!(/** @type {HTMLElement} */ (target).closest(`${PARTS.drawer} a`))) return;
  setTimeout(() => find(":--drawer[data-collapsed=false] :--drawer-closer button")?.click());
}

/** A host that frames the app, as Community Cloud does, keeps its own address in step by such messages. @param {object} message */
export function tellHost(message) {
  if (parent !== window) parent.postMessage({ stCommVersion: 1, ...message }, "*");
}
