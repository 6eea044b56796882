/**
 * @import {Content} from '../card.js'
 * @import {Funnel} from './result.js'
 */
import {saveCsv} from '../csv.js';
import {compact, percent, shortDay, shortMonth, span, whole} from '../format.js';
import {chart} from '../overview/chart.js';

/**
 * The conversion of those who started in each period.
 *
 * @param {Funnel} funnel
 * @param {{period: string, savedAs: string}} asked
 * @param {AbortSignal} replaced
 * @returns {Content}
 */
export function funnelTrend(funnel, {period, savedAs}, replaced) {
  const tick = period === 'month' ? shortMonth : shortDay;
  const periods = (funnel.points ?? []).map(({steps, ...days}) => {
    const [started, finished] = [steps[0].users, steps[steps.length - 1].users];
    return {...days, started, finished, rate: started > 0 ? finished / started : null};
  });
  const points = periods.map((each) => ({
    tick: tick(each.from),
    name: `${span(each)}: ${whole(each.finished)} of ${whole(each.started)}`,
    partial: each.partial,
  }));
  const cells = [
    ['From', 'To', 'Started', 'Finished', 'Conversion', 'Partial'],
    ...periods.map(({from, to, started, finished, rate, partial}) => [
      from,
      to,
      started,
      finished,
      rate === null ? '' : percent(rate),
      partial,
    ]),
  ];
  return {
    caption: `Of the users who did the first step in each ${period}`,
    figures: [{exact: funnel.exact}, ...periods],
    save: () => saveCsv(cells, savedAs),
    body: chart(
      {
        label: `Conversion by ${period}`,
        kind: 'lines',
        points,
        series: [{name: 'Conversion', color: '--series-1', values: periods.map(({rate}) => rate && 100 * rate)}],
        format: (value) => percent(value / 100),
        axis: (value) => `${compact(value)}%`,
        unknown: '–',
      },
      replaced,
    ),
  };
}
