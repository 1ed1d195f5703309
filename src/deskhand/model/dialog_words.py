"""What the standard buttons of dialogs are called, in lower case, in widely used languages."""


def _words(text: str) -> frozenset[str]:
    return frozenset(word.strip() for word in text.split(","))


ACCEPTING = _words(
    """ok, yes, save, open, select, choose, accept, confirm, continue, done,
    ja, speichern, öffnen, auswählen, bestätigen, fortfahren,
    oui, valider, enregistrer, ouvrir, sélectionner, confirmer, continuer,
    sí, aceptar, guardar, abrir, seleccionar, confirmar, continuar,
    sì, salva, apri, seleziona, conferma, sim, salvar, selecionar,
    opslaan, openen, selecteren, tak, zapisz, otwórz, wybierz,
    ок, да, сохранить, открыть, выбрать, гаразд, так, зберегти, відкрити,
    tamam, evet, kaydet, aç, ano, uložit, otevřít, spara, öppna,
    はい, 保存, 開く, 選択, 確認, 确定, 確定, 是, 打开, 開啟, 儲存, 选择, 确认,
    확인, 예, 저장, 열기, موافق, حسنًا, نعم, احفظ, אישור, כן, שמירה"""
)
OPENING = _words(
    """open, öffnen, ouvrir, abrir, apri, openen, otwórz, открыть, відкрити, aç, otevřít, öppna,
    開く, 打开, 開啟, 열기"""
)
CANCELLING = _words(
    """cancel, stay on page, abbrechen, annuler, cancelar, annulla, annuleren, anuluj, отмена,
    отменить, скасувати, i̇ptal, iptal, zrušit, avbryt, peru, mégse,
    キャンセル, 取り消し, 取消, 취소, إلغاء, ألغ, ביטול"""
)
# These answer the question, and so do not cancel it.
REFUSING = _words(
    "no, nein, non, não, nee, nie, нет, ні, hayır, ne, nej, いいえ, 否, 아니요, 아니오, لا, لא"
)
# A button that starts with one of these gives up the user's work.
DISCARDING = _words(
    """discard, don't, do not, close without, quit without, exit without, verwerfen, nicht,
    ne pas, abandonner, descartar, no guardar, scarta, non salvare, não salvar, не сохранять"""
)
# A button that starts with one of these goes on with what the dialog was opened for.
PROCEEDING = _words(
    """export, import, apply, print, create, add, insert, rename, set, change, next, finish, start,
    connect, install, send, upload, download, extract, convert, find, search, go, log, sign,
    unlock, authenticate, allow, submit, run, attach, load, use, update, copy, move, pick"""
)
RESETTING = _words("default, defaults, reset, restore, revert, standard, zurücksetzen, par défaut")
# These are pressed only when the question itself names them.
DESTROYING = RESETTING | _words(
    """delete, erase, remove, destroy, wipe, format, overwrite, replace, clear, empty,
    löschen, entfernen, supprimer, effacer, eliminar, borrar, elimina, excluir,
    удалить, 删除, 削除"""
)
HELPING = _words(
    """help, hilfe, aide, ayuda, aiuto, ajuda, hulp, pomoc, справка, довідка, yardım, nápověda,
    hjälp, ヘルプ, 帮助, 說明, 도움말, مساعدة, עזרה"""
)
TITLE_BAR = _words(
    """close, minimize, maximize, schließen, minimieren, maximieren, fermer, cerrar, chiudi,
    fechar, sluiten, zamknij, закрыть, 閉じる, 最小化, 最大化, 关闭, 關閉, 닫기"""
)
