// Places on a page, in points, and how a turned page is stood upright.

export const cornersOf = ({ x, y, width, height }) => [
  [x, y],
  [x + width, y],
  [x + width, y + height],
  [x, y + height],
];

export function boxAround(points) {
  const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

export function moved(matrix, points) {
  return points.map(([x, y]) => [matrix.a * x + matrix.c * y + matrix.e, matrix.b * x + matrix.d * y + matrix.f]);
}

/** The page's size once its text is upright, and the matrix that turns it so. Slight skew is left as scanned. */
export function upright(page) {
  const turn = new DOMMatrix().rotate(-90 * Math.round(page.textAngle / 90));
  const { x, y, width, height } = boxAround(moved(turn, cornersOf({ ...page, x: 0, y: 0 })));
  return { width, height, matrix: new DOMMatrix().translate(-x, -y).multiply(turn) };
}

/** The block that an arrow key leads to, preferring those in line with the present one. */
export function neighbour(block, [dx, dy]) {
  const level = new DOMMatrix().rotate(-block.page.textAngle);
  const span = (each) => {
    const { x, y, width, height } = boxAround(moved(level, each.polygon));
    return dx
      ? { along: x + width / 2, from: y, size: height, depth: width }
      : { along: y + height / 2, from: x, size: width, depth: height };
  };
  const own = span(block);
  let best = null;
  for (const other of block.page.textBlocks) {
    const { along, from, size } = span(other);
    const ahead = (along - own.along) * (dx + dy);
    const overlap = Math.min(from + size, own.from + own.size) - Math.max(from, own.from);
    const aside = Math.max(0, Math.min(size, own.size) / 2 - overlap);
    const cost = ahead + aside * (dx ? 100 : 1);
    if (ahead > own.depth / 2 && (!best || cost < best.cost)) best = { other, cost };
  }
  return best?.other;
}
