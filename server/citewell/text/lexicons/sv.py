"""Swedish."""

from citewell.text.lexicons.schema import Phrasebook, polite, word_set

LEXICON = Phrasebook(
    stop_words=word_set("""att av blev bli de dem den denna deras dessa det detta din dina ditt du
    där eller en er ett från för ha hade han hans har hon hur här i jag kan man med men mig min mina
    mitt ni när och om oss på sig sin ska som så till vad var varför vem vi vid vilka vilken vilket
    vår är"""),
    clue_words=word_set("finns får gör ingen inte kostar mycket många också utan vill"),
    clue_letters="åäö",
    politeness=polite("hej|hejsan", "tack(?: så mycket)?", "snälla"),
    yes_or_no="nej",
    negations="inte|ingen|inga|aldrig",
    refusal="Jag hittade inget svar på det i innehållet på den här webbplatsen.",
    not_sure="Jag är inte säker, men de här avsnitten kan vara till hjälp.",
    hello="Hej! Ställ en fråga så svarar jag utifrån innehållet på den här webbplatsen.",
    welcome="Varsågod. Fråga gärna mer om den här webbplatsen.",
    goodbye="Hej då!",
    about="Jag är en automatisk assistent. Ställ en fråga så svarar jag utifrån den"
    " här webbplatsen och visar källan.",
    sorry="Jag beklagar. Försök med andra ord eller fler detaljer.",
    handoff="För att nå en person, välj ”Contact a person” i webbplatsens chatt och"
    " lämna ett meddelande.",
    no_handoff="Jag är en automatisk assistent och kan inte koppla dig till en person."
    " Fråga efter kontaktuppgifter så letar jag på webbplatsen.",
    greetings="hej(?! da)|hejsan|tjena|god (morgon|dag|kvall)|hur mar du",
    thanks="(tusen )?tack( sa mycket)?( for hjalpen)?|okej|ok|det (fungerade|funkade)",
    farewells="hej ?da|adjo|vi ses|god natt",
    identity="vem ar du|ar du en (bot|robot|manniska)|vad kan du( gora)?|hjalp",
    complaints="det (hjalpte|stammer|fungerade) inte|det ar fel",
    person="(jag vill |kan jag (fa )?)?(prata|tala) med (nagon|en (manniska|person))",
    overview="vad ar (det har|detta)|vad handlar (den har )?(sidan|webbplatsen) om"
    "|vad (gor|saljer|erbjuder) ni|vad finns (har|pa sidan)",
    subject="vad (?:är|gör) {}",
)
