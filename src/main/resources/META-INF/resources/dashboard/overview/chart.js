import uPlot from '../../webjars/uplot/1.6.30/dist/uPlot.esm.js';
import {fill, h} from '../dom.js';
import {compact, whole} from '../format.js';

const HEIGHT = 240;
const STEPS = [1, 2, 3, 5, 7, 14, 28, 56, 91, 182, 364, 728, 1820, 3640, 7280];
const WHOLE_STEPS = Array.from({length: 11}, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();

/**
 * @typedef {object} Series
 * @property {string} name
 * @property {string} color a custom property of the page
 * @property {(number | null)[]} values null where it is not known
 * @property {(number | null)[]} [drawn] where that differs from the values, as in a stack
 */

/**
 * @typedef {object} Point
 * @property {string} tick its short name, for the axis
 * @property {string} name
 * @property {boolean} [partial] such points are hatched
 */

/**
 * A chart whose legend reads out the point under the pointer, or the one chosen with the arrow keys.
 *
 * @param {{label: string, kind: 'lines' | 'bars', points: Point[], series: Series[], resting?: number,
 *     format?: (value: number) => string, axis?: (value: number) => string, unknown?: string}} content
 *     `resting` is the point that is read out at first
 * @param {AbortSignal} replaced
 */
export function chart(
  {label, kind, points, series, resting = points.length - 1, format = whole, axis = compact, unknown = 'not yet known'},
  replaced,
) {
  const legend = h('div', {class: 'legend', 'aria-live': 'polite'});
  const canvas = h('div', {
    class: 'plot',
    tabindex: 0,
    role: 'img',
    'aria-label': `${label}. Arrow keys read the figures.`,
  });
  let current = -1;

  /** @param {number} index */
  function readOut(index) {
    if (index !== current) {
      current = index;
      fill(
        legend,
        h('span', {class: 'point'}, points[index].name + (points[index].partial ? ' (partial)' : '')),
        series.map(({name, color, values: {[index]: value}}) =>
          h('span', {}, swatch(color), name, ' ', h('b', {}, value === null ? unknown : format(value))),
        ),
      );
    }
  }

  // A stack is drawn from its top down, each bar covering the foot of the one before.
  const layers = series.toReversed();
  const plot = new uPlot(
    {
      width: 0,
      height: HEIGHT,
      padding: [8, 16, 0, 0],
      legend: {show: false},
      cursor: {y: false, drag: {x: false}, points: kind === 'bars' ? {show: false} : {size: 7}},
      scales: {
        x: {time: false, range: () => [-0.5, points.length - 0.5]},
        y: {range: (_, least, most) => [Math.min(0, least * 1.1), Math.max(1, most * 1.05)]},
      },
      axes: axes(points, axis),
      series: [{}, ...layers.map((each) => style(kind, each.color, points.length))],
      hooks: {
        draw: [(drawn) => hatch(drawn, points)],
        setCursor: [({cursor}) => readOut(cursor.idx ?? resting)],
      },
    },
    [points.map((_, index) => index), ...layers.map((each) => each.drawn ?? each.values)],
    canvas,
  );

  canvas.addEventListener('keydown', (event) => {
    const index = {ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: points.length - 1}[event.key];
    if (index !== undefined && points[index]) {
      event.preventDefault();
      plot.setCursor({left: plot.valToPos(index, 'x'), top: 0});
      readOut(index);
    }
  });
  const resizes = new ResizeObserver(([{contentRect}]) => plot.setSize({width: contentRect.width, height: HEIGHT}));
  resizes.observe(canvas);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => plot.redraw(), {signal: replaced});
  replaced.addEventListener('abort', () => {
    resizes.disconnect();
    plot.destroy();
  });
  readOut(resting);
  return h('div', {class: 'chart'}, legend, canvas);
}

/**
 * @param {Point[]} points
 * @param {(value: number) => string} axis
 * @returns {uPlot.Axis[]}
 */
function axes(points, axis) {
  const shared = {stroke: () => color('--quiet'), font: `12px ${color('--font')}`, ticks: {show: false}};
  return [
    {
      ...shared,
      size: 30,
      gap: 10,
      space: 24 + 7 * points[points.length - 1].tick.length,
      incrs: STEPS,
      grid: {show: false},
      values: (_, indexes) => indexes.map((index) => points[index]?.tick ?? ''),
    },
    {
      ...shared,
      size: 46,
      incrs: WHOLE_STEPS,
      grid: {stroke: () => color('--line'), width: 1},
      values: (_, counts) => counts.map((count) => axis(count)),
    },
  ];
}

/**
 * @param {'lines' | 'bars'} kind
 * @param {string} property
 * @param {number} points
 * @returns {uPlot.Series}
 */
function style(kind, property, points) {
  const paint = () => color(property);
  return kind === 'bars'
    ? {fill: paint, width: 0, points: {show: false}, paths: uPlot.paths.bars?.({size: [0.72, 48]})}
    : {stroke: paint, width: 2, points: {show: points < 15, fill: paint}};
}

/**
 * @param {uPlot} plot
 * @param {Point[]} points
 */
function hatch(plot, points) {
  if (!points.some((point) => point.partial)) {
    return;
  }
  const {
    ctx,
    bbox: {left, top, width, height},
  } = plot;
  const stripes = new Path2D();
  for (let x = left - height; x < left + width; x += 7 * devicePixelRatio) {
    stripes.moveTo(x, top + height);
    stripes.lineTo(x + height, top);
  }
  ctx.save();
  ctx.beginPath();
  const step = width / points.length;
  points.forEach((point, index) => point.partial && ctx.rect(left + index * step, top, step, height));
  ctx.clip();
  ctx.fillStyle = color('--veil');
  ctx.fill();
  ctx.strokeStyle = color('--hatch');
  ctx.lineWidth = devicePixelRatio;
  ctx.stroke(stripes);
  ctx.restore();
}

/** @param {string} property */
function swatch(property) {
  const element = h('i', {class: 'swatch'});
  element.style.background = `var(${property})`;
  return element;
}

/** @param {string} property */
function color(property) {
  return getComputedStyle(document.documentElement).getPropertyValue(property);
}
