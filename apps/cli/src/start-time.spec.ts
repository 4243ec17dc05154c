import { startTime } from './start-time.js';

const now = new Date(2027, 0, 4, 9, 30);

it.each([
  ['22:00', new Date(2027, 0, 4, 22)],
  ['2:30', new Date(2027, 0, 5, 2, 30)],
  ['09:30', new Date(2027, 0, 5, 9, 30)],
  ['90m', new Date(2027, 0, 4, 11)],
  ['+2h', new Date(2027, 0, 4, 11, 30)],
  ['2027-01-09 7:15', new Date(2027, 0, 9, 7, 15)],
  ['2027-01-09T22:00:00+01:00', new Date('2027-01-09T21:00:00Z')],
])('reads %s', (text, expected) => {
  expect(startTime(text, now)).toEqual(expected);
});

it.each(['22', '25:00', 'tonight', '2027-02-30 10:00', '2027-01-09', '10:00Z', ''])(
  'refuses %j with examples',
  (text) => {
    expect(() => startTime(text, now)).toThrow(/such as 22:00/);
  },
);
