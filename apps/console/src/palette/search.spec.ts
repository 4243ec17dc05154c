import { closestFirst } from './search.js';

const names = new Set(['cx', 'cx2', 'work', 'homework']);
const COMMANDS = ['Hold cx2', 'Hold cx', 'Hold homework', 'Release work', 'Hold my shop too', 'Hold my shop'];

it.each([
  ['hold cx', ['Hold cx']],
  ['hold c', ['Hold cx2', 'Hold cx']],
  ['hold work', []],
  ['HOLD home', ['Hold homework']],
  ['hold my shop', ['Hold my shop', 'Hold my shop too']],
])('finds for "%s" %j', (search, found) => {
  expect(closestFirst(COMMANDS, (text) => text, { search, names })).toEqual(found);
});
