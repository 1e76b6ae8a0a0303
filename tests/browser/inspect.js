// Run in the page: what is wrong with the picture of the player or pad, at its first and last step.
// Each mark is drawn alone, since another may rightly cover it, and compared with the bare axes.
(selector) => {
  const { widget } = document.querySelector(selector);
  const faults = [];
  const isEmpty = (mark) => mark.type === "rules" ? !mark.x.length && !mark.y.length
    : !(mark.texts?.join("") ?? mark.pairs ?? mark.xy ?? mark.shapes ?? mark.cells ?? mark.merges ?? mark.text ?? mark.order).length;

  function inspectPlot(plot, step) {
    const { spec, canvas, context, moment, layers: marks } = plot;
    const pixels = (only) => {
      plot.spec = { ...spec, layers: spec.layers.map((mark, i) => ({ ...mark, hidden: i !== only })) };
      plot.draw(moment, widget.theme);
      plot.spec = spec;
      return new Uint32Array(context.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
    };
    const bare = pixels(-1);
    const due = [...marks.keys()].filter((i) => !marks[i].hidden && !isEmpty(marks[i]));
    if (!due.length && step === "last") faults.push(`${spec.area} has no marks at the last step`);
    for (const i of due) {
      const drew = pixels(i).some((pixel, at) => pixel !== bare[at]);
      if (!drew) faults.push(`${marks[i].type} ${i} of ${spec.area} drew nothing at the ${step} step`);
    }
  }

  for (const [step, notch] of [["first", 0], ["last", Infinity]]) {
    widget.seek?.(widget.timeline.fromNotch(notch));
    if (widget.caption?.textContent.trim() === "") faults.push(`no sentence at the ${step} step`);
    for (const panel of widget.panels ?? [widget.plot]) {
      const { area } = panel.spec;
      if (panel.element.clientWidth < 80 || panel.element.clientHeight < 40) faults.push(`${area} has no room`);
      else if (panel.canvas) inspectPlot(panel, step);
      else if (step === "last" && !panel.element.querySelector("td")) faults.push(panel.element.innerText);
    }
  }
  return faults;
};
