export { type Course, courseOf } from './course.js';
export {
  endingOf,
  isIdle,
  otherPercent,
  pointsOf,
  type Cycle,
  type CycleEnd,
  type Measure,
  type Point,
} from './cycle.js';
export { learnRhythm } from './learn-rhythm.js';
export type { Rhythm } from './rhythm.js';
export { byWindowAverage, forecastRunOut, isWorthWarning, runOutToWarnOf, type RunOut } from './run-out.js';
export { follow, type Track } from './track.js';
export { trendOf, type Trend, type Trends } from './trend.js';
