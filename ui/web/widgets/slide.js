// Saves a Plotly figure as PNG or SVG, with the Plotly.js that Streamlit loads for the chart beside the button.

let lastSaved = "";

export class Slide {
  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.element = parent;
  }

  /** @param {{id: string, figure: string, options: object}} order */
  async load({ id, figure, options }) {
    if (id === lastSaved) return;
    lastSaved = id;
    const page = /** @type {any} */ (window);
    // On a slow connection, the button is there before the chart.
    while (!page.Plotly && id === lastSaved) await new Promise((done) => setTimeout(done, 100));
    await page.Plotly?.downloadImage(JSON.parse(figure), options);
  }

  close() {}
}
