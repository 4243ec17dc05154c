import stringWidth from 'string-width';
import { fitting, widthOf } from './width.js';

it.each(['plain', 'Grüße', 'e\u0301', '仕事 ｶﾅ', '한글', 'работа', '👩‍💻', '🇯🇵', '❤️', '█▒░▚·…', '\x1b[32m仕\x1b[39m'])(
  'measures %j as string-width does',
  (text) => {
    expect(widthOf(text)).toBe(stringWidth(text));
  },
);

it('cuts between whole characters', () => {
  expect([3, 4, 5].map((columns) => fitting('仕👩‍💻e\u0301x', columns))).toEqual(['仕', '仕👩‍💻', '仕👩‍💻e\u0301']);
});
