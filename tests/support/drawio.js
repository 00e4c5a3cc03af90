// Shows a draw.io file with mxGraph and MathJax, and reports what they drew. Lengths are pixels.
let graph;
// mxGraph would shift some lines by half a pixel, to make them sharp on a screen.
mxShape.prototype.getSvgScreenOffset = () => 0;

async function show(xml, stencils) {
  const file = mxUtils.parseXml(xml);
  const model = file.querySelector("mxfile > diagram > mxGraphModel");
  for (const [name, source] of Object.entries(stencils)) {
    mxStencilRegistry.addStencil(name, new mxStencil(mxUtils.parseXml(source).documentElement));
  }
  graph?.destroy();
  document.body.replaceChildren(document.createElement("div"));
  document.body.style.background = model.getAttribute("background");
  graph = new mxGraph(document.body.firstChild);
  // As in draw.io.
  graph.isHtmlLabel = (cell) => graph.getCellStyle(cell).html === 1;
  graph.foldingEnabled = graph.constrainChildren = graph.extendParents = false;
  graph.container.style = "width: 9000px; height: 9000px";
  new mxCodec(file).decode(model, graph.model);
  await MathJax.startup.promise;
  MathJax.typesetClear();
  if (model.getAttribute("math") === "1") await MathJax.typesetPromise();
}

function cells() {
  return graph.model.getDescendants(graph.getDefaultParent()).slice(1).map((cell) => {
    const state = graph.view.getState(cell);
    return {
      id: cell.id,
      parent: cell.parent.id,
      source: cell.source?.id ?? null,
      target: cell.target?.id ?? null,
      box: [state.x, state.y, state.x + state.width, state.y + state.height],
      points: state.absolutePoints?.map((point) => [point.x, point.y]) ?? null,
      curved: state.style.curved === 1,
    };
  });
}

// The cells as they are while this one is dragged away.
function dragged(id, dx, dy) {
  const before = graph.model.getCell(id).geometry;
  graph.moveCells([graph.model.getCell(id)], dx, dy);
  const found = cells();
  graph.model.setGeometry(graph.model.getCell(id), before);
  return found;
}

function hideLabels() {
  document.querySelectorAll("foreignObject").forEach((label) => (label.style.opacity = 0));
}

function labels() {
  return [...document.querySelectorAll("foreignObject > div > div > div")].map((label) => {
    const { left, top, right, bottom } = label.getBoundingClientRect();
    // An empty inline block stands on the baseline.
    const probe = Object.assign(document.createElement("span"), { style: "display: inline-block" });
    (label.querySelector(":scope > div") ?? label).prepend(probe);
    const { x, y } = probe.getBoundingClientRect();
    probe.remove();
    const formulas = [...MathJax.startup.document.getMathItemsWithin(label)].map((item) => item.root);
    const nodes = [];
    formulas.forEach((root) => root.walkTree((node) => nodes.push(node)));
    const words = label.cloneNode(true);
    words.querySelectorAll("mjx-container").forEach((formula) => formula.remove());
    return {
      box: [left, top, right, bottom],
      start: [x, y],
      text: words.textContent,
      n_formulas: formulas.length,
      formula_text: nodes.filter((node) => node.isToken).map((node) => node.getText()).join(""),
      // MathJax prints a command that it does not know in red.
      failed: nodes.some((node) => node.kind === "merror" || node.attributes?.get("mathcolor") === "red"),
    };
  });
}
