"""German."""

from citewell.text.lexicons.schema import Grammar, Phrasebook, polite, word_set

LEXICON = Phrasebook(
    stop_words=word_set("""aber als am an auch auf aus bei beim bin bitte da damit das dass dem den
    denn der deren des dessen die dies diese diesem diesen dieser dieses doch du durch ein eine
    einem einen einer eines er es für gibt habe haben hat hatte hatten ich ihm ihn ihr ihre ihrem
    ihren ihrer im in ins ist kann können man mein meine meinem meinen meiner mich mir mit nach ob
    oder sein seine seinem seinen seiner sich sie sind so soll um und uns unser unsere vom von wann
    war waren warum was welche welchem welchen welcher welches wem wen wenn wer werden weshalb
    wessen wie wieso wir wird wo wodurch wofür woher wohin womit woran worauf woraus worden worin
    worum worüber wovon wozu wurde wurden zu zum zur über"""),
    clue_words=word_set("""bestellung kein keine kostet kündigen lange mehr muss möchte nicht noch
    nur ohne passwort rechnung schon sehr versand viel viele"""),
    clue_letters="äöüß",
    politeness=polite("hallo|hi|guten (?:morgen|tag|abend)", "danke|vielen dank", "bitte"),
    articles=word_set("der die das den dem"),
    # After these, the article's case tells "where" from "where to".
    governing_an_article=word_set("an auf hinter in neben unter vor zwischen über"),
    agreeing_forms={"sind": "ist", "können": "kann", "haben": "hat"},
    plural_endings={r"(?<=.{4})e[nt]$": "e"},
    yes_or_no="ja|nein|doch",
    negations=r"nicht(?! nur)|kein\w{0,2}|nie(?:mals|mand)?|nichts|weder",
    implied_negations="ohne",
    conjunctions="aber|sondern",
    opposites={
        "enable": (r"aktivier\w+|einschalten", r"deaktivier\w+|(?:aus|ab)schalten"),
        "log in": ("anmelden", "abmelden"),
    },
    abbreviations="bzw|ca|ggf|vgl|nr",
    number_words="""null ein|eine|einen|einem|einer|eins zwei drei vier fünf sechs sieben acht neun
    zehn elf zwölf dreizehn vierzehn fünfzehn sechzehn siebzehn achtzehn neunzehn zwanzig dreißig
    vierzig fünfzig sechzig siebzig achtzig neunzig hundert tausend""",
    source_words="von|vom",
    target_words="nach|zu",
    refusal="Dazu habe ich in den Inhalten dieser Website keine Antwort gefunden.",
    not_sure="Ich bin nicht sicher, aber diese Abschnitte helfen vielleicht weiter.",
    hello="Hallo! Stellen Sie mir eine Frage, und ich antworte anhand der Inhalte dieser Website.",
    welcome="Gern geschehen. Fragen Sie mich gern mehr zu dieser Website.",
    goodbye="Auf Wiedersehen!",
    about="Ich bin ein automatischer Assistent. Stellen Sie mir eine Frage, und ich"
    " antworte anhand dieser Website und nenne die Quelle.",
    sorry="Das tut mir leid. Versuchen Sie es mit anderen Worten oder mehr Einzelheiten.",
    handoff="Um einen Menschen zu erreichen, wählen Sie im Chat dieser Website „Eine"
    " Person kontaktieren“ und hinterlassen Sie eine Nachricht.",
    no_handoff="Ich bin ein automatischer Assistent und kann Sie nicht weiterleiten."
    " Fragen Sie mich nach Kontaktdaten, dann suche ich sie auf dieser Website.",
    greetings="(hallo|hi|moin|servus)( zusammen)?|gruss gott|guten (morgen|tag|abend)"
    "|wie geht( s|s| es)( dir| ihnen)?|sehr geehrte damen und herren|liebes (support )?team",
    thanks="(danke( schon|schon| sehr)?|(vielen|besten|herzlichen) dank)( im voraus"
    "| vorab)?( fur (die|deine|ihre) hilfe)?|alles klar|ok|super|perfekt|(das )?hat (geklappt"
    "|funktioniert|geholfen)",
    farewells="tschuss?|auf wiedersehen|bis (bald|spater|dann)|gute nacht",
    identity="(wer|was) (bist du|sind sie)|(bist du|sind sie) (eine? )?(echter )?(bot"
    "|roboter|ki|mensch)|was (kannst du|konnen sie)|(ich brauche )?hilfe|ich habe eine frage",
    complaints="(das )?(hat (mir )?nicht (geholfen|funktioniert)"
    "|hilft (mir )?nicht( weiter)?|(ist )?falsch|stimmt nicht)",
    person="((kann|darf) ich |ich (mochte|will) )?mit (einem |einer )?(echten )?(menschen?"
    "|mitarbeiter(in)?|person|jemandem) (sprechen|reden|chatten)|(echter )?(mensch|mitarbeiter)",
    overview="was ist (das( hier)?|diese (web)?seite)|worum geht( es|s| s)( hier"
    "| auf dieser (web)?seite)?|was (macht ihr|machen sie|verkauft ihr|verkaufen sie"
    "|(bietet ihr|bieten sie)( an)?)|was (gibt es|finde ich) (hier|auf dieser (web)?seite)",
    subject="was (?:ist|macht) (?:eigentlich )?{}|wofür ist {}(?: gut)?",
    padding="ja|nein|also|eigentlich|genau|denn",
    grammar=Grammar(
        courtesies="entschuldigung|entschuldigen sie( die storung)?|sorry"
        "|(ich habe eine |eine )?kurze frage|ich habe eine frage",
        sign_offs="(mit )?(freundlichen|viele|beste|liebe|schone|freundliche) gru(ss"
        "|ess)en?|gruss|grusse|mfg|lg|vg",
        introduction="(?:mein name ist|ich hei(?:ß|ss)e) {name}",
        mail_headers="von|an|gesendet|datum",
        subject_header="betreff",
        final_thanks="danke|vielen dank",
        wrote="am .{5,100} schrieb .{1,100}",
        closers="(hat jemand |habt ihr |haben sie )?(eine |irgendwelche )?(ideen?"
        "|tipps?)|was (muss|kann|soll) ich( da| jetzt)? (tun|machen)|was mache ich falsch"
        "|(konnen sie|konnt ihr|kannst du|kann)( mir)?( jemand)? helfen|(geht|stimmt) das"
        "|ist das (moglich|normal)|woran (liegt das|kann das liegen)|warum|wirklich|echt|sicher",
        question=r"(?:wie|was|wo\w{0,5}|wann|warum|wieso|wer|welche\w?|kann|können"
        r"|könnt|ist|sind|gibt|muss|darf|geht|habt|brauche|wird|werden)\b",
        second_question="[,;]? (?:und|außerdem) (?=(?:wie|was|wo|wann|warum|wer"
        r"|welche\w?) (?!ich\b|man\b|es\b|sie\b)\w+ \w|(?:kann|muss|darf|brauche|können) (?:ich"
        r"|man|wir|sie)\b|gibt es\b)",
        joiner="und|außerdem|übrigens",
        alternative=r"(?:oder|wenn ja)\b",
        says="meldung|fehler|steht|kommt|zeigt|erscheint|ausgabe|log",
        continuation="^(?:und|aber|oder|auch|dann|was ist mit|wie ist es mit"
        r"|wie sieht es mit|was wenn)\b|^(?:warum|wieso|wie)$|\b(?:auch|stattdessen|danach)$",
        pronoun="das(?=$| (?:auch|wieder|dann|denn|noch|nicht|mit|bei|auf|in|fur|im|ohne|ein|aus|ab"
        r"|\w+en$)\b)|(?<!gibt )es(?! gibt| moglich)|da(?:fur|mit|von|zu|bei|ran|rauf)|dort|ihn",
        verbs=r"\w+ (?:ich|wir|man)|(?:wie|was|wann|wo) \w+(?: \w+t)?|geht|gilt"
        "|funktioniert|kostet",
    ),
)
