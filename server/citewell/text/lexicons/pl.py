"""Polish."""

from citewell.text.lexicons.schema import Phrasebook, polite, word_set

LEXICON = Phrasebook(
    stop_words=word_set("""a aby ale być był była było były co czy czym dla dlaczego do gdy gdzie i
    ich ile ja jak jaka jaki jakie jako je jego jej jest jeśli kiedy kto która które który lub ma
    mam mi mnie mogę moja moje może można mój na o od oraz po przez przy się swoje są ta te tego ten
    to tym w we z za ze że"""),
    clue_words=word_set("bez chcę już kosztuje macie nie także tylko"),
    clue_letters="ąćęłńóśźż",
    politeness=polite("cześć|witam|dzień dobry", "dziękuję|dzięki", "proszę"),
    yes_or_no="tak|nie",
    refusal="Nie udało mi się znaleźć odpowiedzi na to pytanie w treści tej witryny.",
    not_sure="Nie mam pewności, ale te fragmenty mogą pomóc.",
    hello="Dzień dobry! Zadaj pytanie, a odpowiem na podstawie treści tej witryny.",
    welcome="Proszę bardzo. Chętnie odpowiem na inne pytania o tę witrynę.",
    goodbye="Do widzenia!",
    about="Jestem automatycznym asystentem. Zadaj pytanie, a odpowiem na podstawie"
    " tej witryny i podam źródło.",
    sorry="Przepraszam. Spróbuj użyć innych słów lub podać więcej szczegółów.",
    handoff="Aby skontaktować się z człowiekiem, wybierz „Contact a person” w czacie"
    " tej witryny i zostaw wiadomość.",
    no_handoff="Jestem automatycznym asystentem i nie mogę połączyć Cię z człowiekiem."
    " Zapytaj o dane kontaktowe, a poszukam ich w tej witrynie.",
    greetings="czesc|witam|witaj|dzien dobry|dobry wieczor|jak sie masz",
    thanks="(bardzo )?(dziekuje|dzieki)( bardzo)?( za pomoc)?|ok|zadzialalo|pomoglo",
    farewells="do (widzenia|zobaczenia)|na razie|dobranoc",
    identity="kim jestes|(czy )?jestes (botem|robotem|czlowiekiem)|co (potrafisz|umiesz)|pomocy?",
    complaints="(to )?(nie (pomoglo|pomaga|zadzialalo)|nieprawda)",
    person="(chce |czy moge )?(po)?rozmawiac z (czlowiekiem|konsultantem|kims)|konsultant",
    overview="co to( jest| za strona)?|o czym jest ta strona|czym sie zajmujecie"
    "|co (oferujecie|sprzedajecie|jest na tej stronie)",
    subject="(?:co to jest|czym jest|co robi) {}",
)
