// Buttons that save the charts as SVG or PNG, and the 3-D view as PNG.

function download(name, blob) {
  const url = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), {download: name, href: url}).click();
  setTimeout(() => URL.revokeObjectURL(url), 60000);
}

/** On white. `draw` paints in the page's pixels, each of which becomes `zoom` of the picture's. */
function pngOf(width, height, zoom, draw) {
  const canvas = document.createElement('canvas');
  Object.assign(canvas, {width: width * zoom, height: height * zoom});
  const context = canvas.getContext('2d');
  context.scale(zoom, zoom);
  context.fillStyle = '#fff';
  context.fillRect(0, 0, width, height);
  draw(context);
  return new Promise(resolve => canvas.toBlob(resolve));
}

function svgOfChart(svg) {
  return new Blob([new XMLSerializer().serializeToString(svg)], {type: 'image/svg+xml'});
}

async function pngOfChart(svg) {
  const image = new Image();
  image.src = URL.createObjectURL(svgOfChart(svg));
  await image.decode();
  URL.revokeObjectURL(image.src);
  return pngOf(image.width, image.height, 4, context => context.drawImage(image, 0, 0));
}

/** The links' numbers lie over the canvas, so they are drawn again. */
function pngOfView({canvas, labels, numbers}) {
  const {left, top, width, height} = canvas.getBoundingClientRect();
  return pngOf(width, height, devicePixelRatio, context => {
    context.drawImage(canvas, 0, 0, width, height);
    Object.assign(context, {font: 'bold 11px Arial', textAlign: 'center', textBaseline: 'middle'});
    for (const {element} of labels.filter(label => !numbers.hidden && !label.element.hidden)) {
      const box = element.getBoundingClientRect();
      context.fillStyle = element.style.backgroundColor;
      context.beginPath();
      context.roundRect(box.left - left, box.top - top, box.width, box.height, box.height / 2);
      context.fill();
      context.fillStyle = '#fff';
      context.fillText(
          element.textContent, box.left - left + box.width / 2, box.top - top + box.height / 2);
    }
  });
}

function addSaveButton(parent, name, format, blobOf) {
  const button = parent.appendChild(document.createElement('button'));
  button.textContent = `Save ${format}`;
  button.onclick = async () => download(`${name}.${format.toLowerCase()}`, await blobOf());
}

for (const figure of document.querySelectorAll('figure[data-name]')) {
  const svg = figure.querySelector('svg');
  addSaveButton(figure, figure.dataset.name, 'SVG', () => svgOfChart(svg));
  addSaveButton(figure, figure.dataset.name, 'PNG', () => pngOfChart(svg));
}
