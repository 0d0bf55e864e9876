"""Dutch."""

from citewell.text.lexicons.schema import Phrasebook, polite, word_set

LEXICON = Phrasebook(
    stop_words=word_set("""aan als ben bij dan dat de deze die dit door een en er haar had heb
    hebben heeft het hij hoe hoeveel hun ik in is je jij jouw jullie kan kun kunnen kunt maar me met
    mij mijn moet naar of om ons onze ook op te u uit uw van voor waar waarom wanneer waren was wat
    we welk welke werd wie wij worden wordt zal ze zich zij zijn zou"""),
    clue_words=word_set("""geen kost mag meer niet nog opzeggen prijs veel verzending wachtwoord wel
    wil zonder"""),
    politeness=polite("hallo|hoi", "bedankt|dank (?:je|u)(?: wel)?", "als(?:je|tu)blieft"),
    articles=word_set("de het"),
    yes_or_no="nee",
    negations="niet|geen|nooit",
    implied_negations="zonder",
    refusal="Ik heb daar geen antwoord op gevonden in de inhoud van deze site.",
    not_sure="Ik weet het niet zeker, maar deze passages helpen misschien.",
    hello="Hallo! Stel me een vraag, dan antwoord ik op basis van de inhoud van deze site.",
    welcome="Graag gedaan. Vraag me gerust meer over deze site.",
    goodbye="Tot ziens!",
    about="Ik ben een automatische assistent. Stel een vraag, dan antwoord ik op"
    " basis van deze site en noem ik de bron.",
    sorry="Sorry. Probeer het met andere woorden of meer details.",
    handoff="Kies “Contact a person” in de chat van deze site en laat een bericht"
    " achter om iemand te bereiken.",
    no_handoff="Ik ben een automatische assistent en kan je niet doorverbinden. Vraag me"
    " naar contactgegevens, dan zoek ik die op deze site.",
    greetings="hallo|hoi|goede(morgen|middag|navond|ndag)|hoe gaat het",
    thanks="(bedankt|dank ?(je|u)( ?wel)?|hartelijk dank)( voor (de|je|uw) hulp)?|ok"
    "|(dat|het) werkt|gelukt",
    farewells="doei|tot (ziens|later)|fijne dag",
    identity="wie ben (je|jij)|ben (je|jij) een (bot|robot|mens)|wat (kun|kan) (je|jij)|hulp",
    complaints="dat (helpt|hielp|klopt|werkte) niet|dat is fout",
    person="(ik wil |kan ik )?(met )?(iemand|een (mens|medewerker)) (spreken|praten)|medewerker",
    overview="wat is (dit|deze (web)?site)|waar gaat deze (web)?site over|wat (doen"
    "|verkopen|bieden) jullie|wat staat er op deze (web)?site",
    subject="wat (?:is|doet) {}",
)
