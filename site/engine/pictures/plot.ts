import { t } from "../course";
import { h, svg } from "../dom";
import type { Plot } from "../generated/pictures";
import { figure, formatNumber, grid } from "./basic";

const PLOT_HEIGHT = 204;
const MAP_HEIGHT = 440;
const MARGIN = { left: 48, right: 18, top: 14, bottom: 42 };
const MAX_LABELS = 40;
// Series differ by shape as well as by colour.
const SHAPES = [
  "m-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
  "m-4-4h8v8h-8z",
  "m0-5.5l5 9h-10z",
  "m0-6l6 6l-6 6l-6-6z",
  "m0 5.5l5-9h-10z",
  "m-1.7-5h3.4v3.3h3.3v3.4h-3.3v3.3h-3.4v-3.3h-3.3v-3.4h3.3z",
];

/** A round distance between ticks. */
function stepFor(values: number[]): number {
  const rough = (values.length && (Math.max(...values) - Math.min(...values) || Math.abs(values[0] ?? 0))) / 6 || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const round = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  return values.every(Number.isInteger) ? Math.max(1, round) : round;
}

/** Ticks that cover the values. `share` says how far along them a value is, from 0 to 1. */
function axis(values: number[], step: number) {
  const first = values.length ? Math.floor(Math.min(...values) / step) : 0;
  const count = Math.max(1, Math.ceil(Math.max(...values) / step) - first);
  const ticks = Array.from({ length: count + 1 }, (_, index) => (first + index) * step);
  return { count, ticks, share: (value: number) => (value / step - first) / count };
}

function layOut({ kind, points, marker, sameScale }: Plot) {
  const xs = [...points.map((point) => point.x), ...(marker === null ? [] : [marker])];
  const ys = [...points.map((point) => point.y), ...(kind === "line" ? [0] : [])];
  const common = sameScale ? Math.max(stepFor(xs), stepFor(ys)) : 0;
  const [across, up] = [axis(xs, common || stepFor(xs)), axis(ys, common || stepFor(ys))];
  const width = Math.max(280, Math.min(620, innerWidth - 90));
  const room = width - MARGIN.left - MARGIN.right;
  const cell = Math.min(room / across.count, MAP_HEIGHT / up.count);
  const [wide, tall] = sameScale ? [cell * across.count, cell * up.count] : [room, PLOT_HEIGHT];
  const floor = MARGIN.top + tall;
  return {
    width,
    height: floor + MARGIN.bottom,
    floor,
    right: MARGIN.left + wide,
    x: { ticks: across.ticks, place: (value: number) => MARGIN.left + across.share(value) * wide },
    y: { ticks: up.ticks, place: (value: number) => floor - up.share(value) * tall },
  };
}

const dot = (series: number, x: number, y: number, ...children: SVGElement[]) =>
  svg("path", { class: "pg-dot", d: `M${x} ${y}${SHAPES[series % SHAPES.length]}` }, ...children);

/** Puts each label beside its point where that is free. The table below the plot has them all. */
function labeller(width: number, dots: { px: number; py: number }[]) {
  const taken = dots.map(({ px, py }) => ({ left: px - 5, right: px + 5, y: py + 4 }));
  return (label: string, x: number, y: number): SVGElement | undefined => {
    const text = label.length > 28 ? `${label.slice(0, 27)}…` : label;
    const size = text.length * 6;
    const spots = [4, -8, 16, -14, 22].flatMap((dy) =>
      [x + 8, x - 8 - size, x - size / 2].map((left) => ({ left, right: left + size, y: y + dy })),
    );
    const free = spots.find(
      (spot) =>
        spot.left >= MARGIN.left &&
        spot.right <= width &&
        taken.every((other) => Math.abs(other.y - spot.y) >= 12 || other.right < spot.left || spot.right < other.left),
    );
    if (!text || !free) return undefined;
    taken.push(free);
    return svg("text", { x: free.left, y: free.y, class: "pg-dot-label" }, text);
  };
}

export function plot(picture: Plot): HTMLElement {
  const { kind, title, points, xLabel, yLabel, marker } = picture;
  const { width, height, floor, right, x, y } = layOut(picture);
  const groups = [...new Set(points.map((point) => point.group))];
  const dots = points.map((point) => ({ ...point, px: x.place(point.x), py: y.place(point.y) }));
  const label = labeller(width, dots);

  const series = groups.map((group, index) => {
    const placed = dots.filter((p) => p.group === group);
    return svg(
      "g",
      { "data-series": index % 6 },
      kind === "line" && svg("polyline", { points: placed.map(({ px, py }) => `${px},${py}`).join(" ") }),
      ...placed.map((p) =>
        dot(index, p.px, p.py, svg("title", {}, `${p.label || group} (${formatNumber(p.x)}, ${formatNumber(p.y)})`)),
      ),
      ...(points.length <= MAX_LABELS ? placed.map((p) => label(p.label, p.px, p.py)) : []),
    );
  });
  const drawing = svg(
    "svg",
    { class: "pg-plot", viewBox: `0 0 ${width} ${height}`, width, role: "img", "aria-label": title },
    ...y.ticks.flatMap((tick) => [
      svg("path", { class: "pg-gridline", d: `M${MARGIN.left} ${y.place(tick)}H${right}` }),
      svg("text", { x: MARGIN.left - 8, y: y.place(tick) + 4, "text-anchor": "end" }, formatNumber(tick)),
    ]),
    ...x.ticks.map((tick) =>
      svg("text", { x: x.place(tick), y: floor + 18, "text-anchor": "middle" }, formatNumber(tick)),
    ),
    svg("text", { x: (MARGIN.left + right) / 2, y: height - 5, "text-anchor": "middle" }, xLabel),
    svg("text", { transform: `translate(11 ${floor / 2}) rotate(-90)`, "text-anchor": "middle" }, yLabel),
    marker !== null && svg("path", { class: "pg-marker", d: `M${x.place(marker)} ${MARGIN.top}V${floor}` }),
    ...series,
  );
  const legend = groups.map((group, index) => {
    const swatch = svg("svg", { viewBox: "0 0 14 14", "aria-hidden": "true" }, dot(index, 7, 7));
    return group && h("li", { "data-series": index % 6 }, swatch, group);
  });
  const rows = points.map((p) => [[p.group, p.label].filter(Boolean).join(": "), formatNumber(p.x), formatNumber(p.y)]);
  const numbers = grid({ title, columns: [t("plot_point"), xLabel, yLabel], rows, tones: [] });
  return figure(
    title,
    drawing,
    h("ul", { class: "pg-legend" }, ...legend),
    h("details", { class: "pg-fold" }, h("summary", {}, t("as_table")), numbers),
  );
}
