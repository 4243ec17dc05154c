import { handOnBriefing } from './briefing.js';

const NOT_CARRIED = 'on another machine. Nothing that was changed on the first was carried here.';
const SAME_FOLDER = 'in the same folder';

describe.each([
  ['a resumed session', 'resumed', false],
  ['a fresh session', 'fresh', false],
  ['a reply with no session to continue', 'fresh', true],
])('in a plain folder, %s', (_, kind, isReply) => {
  const told = (sameMachine) =>
    handOnBriefing('Fix it', { isReply, progress: 'Did half' }, { sameMachine, worktree: null })[kind];

  it('on another machine is told that nothing was carried', () => {
    expect(told(false)).toContain(NOT_CARRIED);
    expect(told(false)).not.toContain(SAME_FOLDER);
  });

  it('on the same machine is told that the folder is the same', () => {
    expect(told(true)).toContain(SAME_FOLDER);
    expect(told(true)).not.toContain('another machine');
  });
});
