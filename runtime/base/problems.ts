/** Whole words, a language to a line. */
const SPACED = [
  "error|fail(ed|ure)?|invalid|unable|cannot|can't|could ?n[o']t|denied|forbidden|not (be )?(allowed|saved|valid|permitted)|required|already|must|wrong|rejected|too (long|short|many)",
  'fehler|fehlgeschlagen|ungültig\\p{L}*|erforderlich|bereits|muss|müssen|verweigert|(kann|konnte|darf) nicht|nicht (gespeichert|erlaubt|möglich)',
  'erreur|échec|échoué|invalide|obligatoire|déjà|doit|impossible|refusée?',
  'inválid[oa]|no (válid[oa]|se (pudo|puede))|obligatori[oa]|ya (existe|está)|debe|denegad[oa]',
  'erro|falh(a|ou)|obrigatóri[oa]|já (existe|está)|não (foi possível|pode)',
  'errore|non valid[oa]|obbligatori[oa]|già|impossibile|non riuscit[oa]',
  'fout|mislukt|ongeldige?|verplicht|bestaat al|kan niet',
  'błąd|nieprawidłow[aey]|wymagan[aey]|już istnieje|nie (można|udało)',
  'hata|geçersiz|başarısız|zorunlu|zaten',
  'ошибка|помилка|не удалось|невозможно|неверн\\p{L}+|обязательн\\p{L}+|уже существует',
];
/** Scripts that put no space between words, or join particles to them. */
const JOINED = [
  'خطأ|فشل|تعذر|غير (صالح|صحيح|مسموح)|مطلوب|بالفعل|لا يمكن',
  'שגיאה|נכשל|לא ניתן',
  '错误|錯誤|失败|失敗|无效|無效|必填|不能|无法|無法|已存在',
  'エラー|できません|必須|既に|すでに',
  '오류|실패|필수|수 없습니다',
];
const PROBLEM_WORDS = new RegExp(`(?<![\\p{L}\\d_])(${SPACED.join('|')})(?![\\p{L}\\d_])|${JOINED.join('|')}`, 'iu');

/** Whether an app's message reads as bad news. `ownTexts` are the caller's words, which it may be repeating. */
export const readsAsProblem = (message: string, ownTexts: string[] = []): boolean =>
  PROBLEM_WORDS.test(
    ownTexts.reduce((rest, own) => (PROBLEM_WORDS.test(own) ? rest.replaceAll(own, ' ') : rest), message),
  );
