export { endingOf, isIdle, pointsOf, type Cycle, type Ending, type Measure, type Point } from './cycle.js';
export { byWindowAverage, forecastRunOut, runOutToWarnOf, type RunOut } from './run-out.js';
export { follow, type Track } from './track.js';
