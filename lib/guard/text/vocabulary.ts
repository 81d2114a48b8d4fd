// The only words that the guard knows: closed classes of grammar, and the everyday ways to report an obstacle.
// A language that is missing here is still compared, with all of its words counted alike.

const list = (words: string): string[] => words.trim().split(/\s+/);

/** Words that carry grammar or courtesy, and no subject. */
export const FILLERS: string[] = list(`
  a about also am an and any are as at be been being but by can could d did do does for from get had has have he her here him his i if in
  into is it its just kindly know let like ll m may me might must my need of on or our please re really s shall she should so some t tell
  than thanks that the their them then there these they this those to us ve want was we were what which will with would you your
  aus bei bitte das dem den der des die durch ein eine einen für ich im ins ist und von wir zu
  au de des du en est et je la le les nous pour que un une vous al con del el es las los para por se una y da em os um uma
  в во и из к на о по пожалуйста с что это я мы
`);

/** In scripts without spaces, a negation is a part of a word. */
export const NEGATIONS: string[] = list(`
  no not never none nobody nothing neither nor without cannot dont doesnt didnt cant wont isnt arent shouldnt
  nicht kein keine keinen keiner nie niemals ohne ne pas jamais sans nunca sin não nem non mai niet geen inte ikke değil tidak jangan không đừng
  не нет нельзя никогда без ні δεν μην لا لم لن ليس לא אל אין नहीं मत না
`);
export const UNSPACED_NEGATION: RegExp = /[不没沒别別勿无無未]|ない|ません|なく|せず|않|안 |못|지 ?마|말아|ไม่|อย่า|ห้าม/u;

/** Words at which one clause ends and the next begins. */
export const CONJUNCTIONS: string[] = list(
  'so but because since although aber weil denn mais donc pero porque но поэтому',
);

/** With the negations: words that report an obstacle or urge a change, where other messages only describe. */
export const URGINGS: string[] = list(`
  skip drop omit remove cancel stop avoid ignore instead rather switch replace must should need require
  fail error down broken unavailable unable block deny refuse reject forbid missing timeout expired already but because
`);
