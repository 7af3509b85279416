// The parts of a prompt that only scold the agent, or have it take something back. They name no work.
import { countShared, termsOf } from '../rules/words';
import { frustratedSentence } from './detect';

/** A longer prompt has work in it, whatever else it says. */
const LONGEST = 500;
/** A reproach with this many words of its own goes on to say what is wanted. */
const LONG_REPROACH = 8;
const CLAUSE_END = /(?<=[.!?,;]\s|[\n。！？，、])/;

/** "I told you" and "I did not ask you" in other languages. */
const TOLD_YOU =
  /\bte (?:lo )?(?:he |había )?(?:dije|dicho|ped[ií])|\beu (?:já |te |não )*(?:disse|falei|pedi)\b|\bje (?:ne )?(?:te l|t)['’]a(?:i|vais) (?:\S+ )?(?:dit|demandé)|\bich habe? (?:dir|doch|nicht) .{0,30}(?:gesagt|gebeten)|\bti (?:ho|avevo) (?:detto|chiesto)|я (?:же|тебе|не) (?:\S+ )?(?:говорил|сказал|просил)|我(?:已经|不是|都|[跟和]你)*[说說][过過了]|[没沒][让讓叫]你|[とて]言[っい](?:た|ました)|[라말]고 했/i;

/** What was said, how badly it went, and taking it back, with the words that can stand for anything. */
const CORRECTING = termsOf(`
  tell told say said ask asked mean meant listen read follow ignore forget forgot instructions rules attention pay
  wrong right correct mistake bad worse mess messed broke broken ruined useless stupid terrible awful ridiculous unacceptable
  nope nah seriously come ugh wtf hell damn dammit fuck fucking shit god sake completely totally exactly still keep times many
  didn doesn isn wasn weren aren shouldn haven supposed nobody why doing done made way like else
  undo revert restore roll rollback put bring take back leave alone try redo start immediately
  change code file thing stuff everything whatever last previous original earlier
  deshaz deshazlo revierte déjalo ponlo vuelve como estaba antes eso esto está mal lo por favor
  desfaz desfaça volta deixa estava isso errado annule remets remettre le ça comme avant était est faux
  mach das es rückgängig wieder zurück ist falsch bitte sollst du nicht machen annulla rimetti com era sbagliato
  верни откати отмени как было обратно это всё не так 改回去来撤销恢复原样不对要这那么做错了 元戻違 되돌려 원래대로`);

export function withoutCorrections(prompt: string): string {
  if (prompt.length > LONGEST) return prompt;
  return prompt
    .split(CLAUSE_END)
    .filter((clause) => !isCorrection(clause))
    .join('');
}

function isCorrection(clause: string): boolean {
  const terms = termsOf(clause);
  const own = terms.size - countShared(terms, CORRECTING);
  if (own === 0) return terms.size > 0;
  return own < LONG_REPROACH && (frustratedSentence(clause) !== undefined || TOLD_YOU.test(clause));
}
