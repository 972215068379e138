"""Finds colours in the 3D view."""

# The count, and the mean place, of the pixels of a run's or a mark's hue.
PIXELS = """async (hue) => {
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
  const source = document.querySelector("#stage canvas");
  const copy = new OffscreenCanvas(source.width, source.height).getContext("2d");
  copy.drawImage(source, 0, 0);
  const { data } = copy.getImageData(0, 0, source.width, source.height);
  const tests = {
    blue: (r, g, b) => b > r + 60, orange: (r, g, b) => r > b + 60 && g > b + 30,
    pink: (r, g, b) => r > 190 && g < 60, green: (r, g, b) => g > r + 100 && g > b + 50,
    violet: (r, g, b) => b > 220 && g < 90 && r > 100 };
  const sum = { count: 0, x: 0, y: 0 };
  for (let at = 0; at < data.length; at += 4) {
    if (!tests[hue](data[at], data[at + 1], data[at + 2])) continue;
    sum.count++;
    sum.x += (at / 4) % source.width;
    sum.y += at / 4 / source.width;
  }
  return { count: sum.count, x: sum.x / sum.count, y: sum.y / sum.count };
}"""


def pixels(page, hue="blue"):
    return page.evaluate(PIXELS, hue)
