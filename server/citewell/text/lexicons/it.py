"""Italian."""

from citewell.text.lexicons.schema import Phrasebook, polite, word_set

LEXICON = Phrasebook(
    stop_words=word_set("""a ad agli ai al all alla alle che chi ci come con cosa cui d da dal dall
    dalla degli dei del dell della delle dello di dove e ed era essere gli ha hanno ho i il in io l
    la le lo loro ma mi mia mio ne nei nel nell nella nelle o per perché posso può qual quale quali
    quando quanta quante quanti quanto quella quello questa questo se si sono su sua sul sull sulla
    suo ti tra un una uno vostro è"""),
    clue_words=word_set("""abbonamento anche avete costa devo faccio fare molto non ordine più
    possibile prezzo rimborso senza spedizione stato vorrei"""),
    clue_letters="àèéìòù",
    politeness=polite("ciao|salve|buongiorno", "grazie(?: mille)?", "per (?:favore|piacere)"),
    articles=word_set("il lo la i gli le"),
    yes_or_no="sì",
    negations="non|mai|nessun[oa]?",
    implied_negations="senza",
    refusal="Non ho trovato una risposta nei contenuti di questo sito.",
    not_sure="Non ne sono sicuro, ma questi passaggi potrebbero essere utili.",
    hello="Ciao! Fammi una domanda e risponderò in base ai contenuti di questo sito.",
    welcome="Prego. Chiedimi pure altro su questo sito.",
    goodbye="Arrivederci!",
    about="Sono un assistente automatico. Fammi una domanda e risponderò in base a"
    " questo sito, indicando la fonte.",
    sorry="Mi dispiace. Prova con altre parole o con più dettagli.",
    handoff="Per parlare con una persona, scegli “Contact a person” nella chat di"
    " questo sito e lascia un messaggio.",
    no_handoff="Sono un assistente automatico e non posso passarti una persona. Chiedimi"
    " i contatti e li cercherò in questo sito.",
    greetings="ciao|salve|buon ?giorno|buona ?sera|come (stai|va)",
    thanks="(molte )?grazie( mille| tante)?( per l aiuto)?|perfetto|va bene|ok|ha funzionato",
    farewells="arrivederci|a presto|buona ?(notte|giornata)",
    identity="chi sei|sei (una? )?(bot|robot|umano|persona)|cosa (sai|puoi) fare|aiuto",
    complaints="non (mi aiuta|ha funzionato|e utile)|e sbagliato",
    person="((voglio|vorrei|posso) )?parlare con (qualcuno|una? (persona|operatore"
    "|umano))|operatore",
    overview="(che )?cos e questo( sito)?|di cosa (parla|tratta) questo sito"
    "|(che )?cosa (fate|vendete|offrite)|cosa c e (su|in) questo sito",
    subject="(?:(?:che )?cos'[eè]|cosa fa|a cosa serve) {}",
)
