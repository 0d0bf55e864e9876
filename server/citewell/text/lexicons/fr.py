"""French."""

from citewell.text.lexicons.schema import Grammar, Phrasebook, polite, word_set

LEXICON = Phrasebook(
    stop_words=word_set("""a ai as au aux avec avez avoir avons c ce ces cet cette combien comment d
    dans de des dont du elle elles en est et il ils j je l la le les leur leurs lui m ma mais me mes
    moi mon nos notre nous on ont ou où par peut peux pour pourquoi puis qu quand que quel quelle
    quelles quels qui quoi s sa se ses si son sont suis sur t tu un une vos votre vous y à était
    êtes être"""),
    clue_words=word_set("""annuler aussi commande coûte faire faut livraison ne pas plus pouvez
    remboursement sans tous tout très veux ça été"""),
    clue_letters="àâçèéêëîôùûœ",
    politeness=polite(
        "bonjour|bonsoir|salut", "merci(?: beaucoup)?", "s'il (?:vous|te) pla[iî]t|svp"
    ),
    articles=word_set("le la les"),
    plural_endings={r"(?<=.{3}[^s])s$": ""},
    yes_or_no="oui|non",
    negations="ne|n(?=['’])|pas|jamais|aucune?",
    implied_negations="sans",
    conjunctions="mais",
    opposites={"enable": ("activer", "d[eé]sactiver")},
    abbreviations="mme",
    number_words="""zéro un|une deux trois quatre cinq six sept huit neuf dix onze douze treize
    quatorze quinze seize dix-sept dix-huit dix-neuf vingt trente quarante cinquante soixante
    soixante-dix quatre-vingts quatre-vingt-dix cent mille""",
    refusal="Je n'ai pas trouvé de réponse à cette question dans le contenu de ce site.",
    not_sure="Je n'en suis pas sûr, mais ces passages peuvent vous aider.",
    hello="Bonjour ! Posez-moi une question et j'y répondrai à partir du contenu de ce site.",
    welcome="Je vous en prie. N'hésitez pas à me poser d'autres questions sur ce site.",
    goodbye="Au revoir !",
    about="Je suis un assistant automatique. Posez-moi une question : j'y répondrai"
    " à partir de ce site, en citant la source.",
    sorry="Désolé. Essayez avec d'autres mots ou plus de détails.",
    handoff="Pour joindre quelqu'un, choisissez « Contacter une personne » dans le"
    " chat de ce site et laissez un message.",
    no_handoff="Je suis un assistant automatique et ne peux pas vous mettre en relation"
    " avec quelqu'un. Demandez-moi les coordonnées et je les chercherai sur ce site.",
    greetings="(bonjour|bonsoir|salut|coucou)( a tous)?|(comment )?ca va|comment allez vous",
    thanks="merci( beaucoup| bien)?( d avance| par avance)?( (pour|de) (votre|ton"
    "|l) (aide|reponse))?|d accord|parfait|ok|super|ca (marche|fonctionne|a marche)",
    farewells="au revoir|a bientot|bonne (journee|soiree|nuit)",
    identity="qui (es tu|etes vous)|(es tu|etes vous|tu es|vous etes) une? (robot|bot"
    "|ia|humain)|que (peux tu|pouvez vous|sais tu) faire|aide|aidez moi|j ai une question",
    complaints="(ca|cela) (ne m aide|n aide|ne marche|ne fonctionne|marche) pas"
    "|ca n a pas (marche|aide)|c est faux",
    person="(je (veux|voudrais|souhaite|peux) |puis je )?parler (a|avec) (quelqu un"
    "|une? (vraie? )?(humain|personne|conseiller|agent))|(un )?(conseiller|humain)",
    overview="(c est quoi|qu est ce que) (ca|c est|ce site)|de quoi parle ce site"
    "|a quoi sert ce site|que (faites|vendez|proposez) vous|qu est ce que vous (faites|vendez"
    "|proposez)|que trouve t on (ici|sur ce site)",
    subject="(?:c'est quoi|à quoi sert) {}|qu'est[- ]ce (?:que |qu'){}|{},? c'est quoi",
    padding="oui|non|alors|exactement|au juste",
    grammar=Grammar(
        courtesies="(desolee?|pardon|excusez moi)( de vous deranger| pour (le derangement"
        "|mon francais))?|(j ai )?une (petite )?question|petite question|madame|monsieur",
        sign_offs="(bien )?(cordialement|a vous)|cdlt|(sinceres )?salutations",
        introduction="(?:je m['’]appelle|mon nom est|moi c['’]est) {name}",
        mail_headers="de|à|envoyé|date",
        subject_header="objet",
        final_thanks="merci",
        wrote="le .{5,150} a écrit",
        closers="(avez vous )?(une|des) idees?|(que|comment) ((dois|puis) je )?faire|(pouvez vous"
        "|peux tu) m aider|(est ce( que c est)?|c est) (possible|normal)|pourquoi|vraiment",
        question="(?:comment|où|quand|pourquoi|combien|quel(?:le)?s?|qui|que|qu['’]est"
        r"|est[- ]ce|y a|\w{2,12}-(?:t-)?(?:je|on|vous|il|elle))\b",
        second_question="[,;]? et (?:aussi )?(?=(?:comment|où|quand|pourquoi|combien"
        r"|quel(?:le)?s?) \S+ \w|est[- ]ce\b|y a-t-il|\w{2,12}-(?:t-)?(?:je|on|vous|il|elle)\b)",
        joiner="et aussi|et|aussi|par ailleurs",
        alternative=r"(?:ou|si oui|sinon)\b",
        says="message|erreur|affiche|dit|indique|obtiens|ceci",
        continuation="^(?:et|mais|aussi|alors|sinon|ou bien|ou alors|qu en est il"
        r"|pareil pour)\b|^(?:pourquoi|comment|combien)$|\baussi$",
        pronoun="ca|cela|celui|celle|ceux|(?<!(?:faut|a t|est) )il(?! faut| y a)"
        r"|elles?|ils|la bas|(?:le|la|les|l|en)(?= \w+(?:er|ir)$)",
        verbs=r"(?:je|j|on|comment|nous|vous) \w+|\w+ (?:je|on|vous)|\w+er|ne|coute",
    ),
)
