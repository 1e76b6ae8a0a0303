// Written by `python -m ui.scene.typescript` from ui/scene/marks.py and stage.py. Do not edit.

export const KEYS = {
  points: ["hidden", "xy", "labels", "soft", "radius", "rows", "row_names", "names", "pick"],
  edges: ["hidden", "xy", "pairs", "labels", "strength", "ink", "dashed", "width"],
  regions: ["hidden", "xy", "offsets", "outline"],
  field: ["hidden", "xy", "offsets", "curvature", "slope", "tau", "show", "numbers"],
  centres: ["hidden", "xy", "trail", "numbers", "radius", "drag", "sse"],
  ellipses: ["hidden", "shapes", "numbers", "ink", "dashed"],
  rings: ["hidden", "xy", "radius"],
  line: ["hidden", "xy", "upto", "ink", "stairs", "dots", "dashed"],
  bars: ["hidden", "xy", "base", "inks", "current", "width", "tips", "pick"],
  rules: ["hidden", "x", "y", "ink"],
  labels: ["hidden", "xy", "texts", "inks", "rise", "size", "pick"],
  image: ["hidden", "cells", "width", "labels", "ink"],
  matrix: ["hidden", "order", "rows"],
  plot: ["area", "title", "x", "y", "layers", "legend", "seek", "equal", "zoom", "wide"],
  sheet: ["area", "title", "rows", "header", "active", "foot", "point"],
  axis: ["range", "label", "log", "whole", "hidden", "names"],
  grid: ["areas", "columns", "rows"],
  action: ["name", "label"],
  temperature: ["low", "high", "k", "distances"],
  scene: ["captions", "panels", "grid", "note", "invitation", "counter", "pace", "actions", "temperature"],
};
