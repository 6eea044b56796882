/** The stages of most products, by the names that people give their events. */
const STAGES = [
  /^(visit|\$?page(view)?)$/i,
  /sign.?up|regist|install/i,
  /search|(?<!re)view/i,
  /cart|trial/i,
  /purchase|order|pay|subscri/i,
];

/**
 * A funnel to start from.
 *
 * @param {string[]} events
 * @returns {string[]} at least two; an empty name is any event
 */
export function usualSteps(events) {
  const steps = [...new Set(STAGES.flatMap((stage) => events.find((event) => stage.test(event)) ?? []))];
  return steps.length >= 2 ? steps : ['', steps[0] ?? events[0] ?? ''];
}

/**
 * An event for an experiment to be judged by.
 *
 * @param {string[]} events
 */
export function usualGoal(events) {
  return usualSteps(events).at(-1) ?? '';
}
