"""Spanish."""

from citewell.text.lexicons.schema import Grammar, Phrasebook, polite, word_set

LEXICON = Phrasebook(
    stop_words=word_set("""a al como con cuando cuál cuáles cuándo cuánta cuántas cuánto cuántos
    cómo de del donde dónde el ella ellos en entre era es esa ese eso esta estas este esto estos
    está están fue fueron ha han hay la las le les lo los me mi mis nos nuestra nuestro o para pero
    por puede puedo que quien quién quiénes qué se ser si son su sus te tiene tienen tu tus un una
    unas unos usted y ya yo él"""),
    clue_words=word_set("""contraseña cuesta cuestan desde devolución envío hacer hasta muy más
    necesito no precio quiero sin sobre también tengo"""),
    clue_letters="áéíñóú¿¡",
    politeness=polite("hola|buenos días|buenas tardes", "(?:muchas )?gracias", "por favor"),
    articles=word_set("el la los las"),
    plural_endings={r"(?<=.{3}[^s])s$": ""},
    yes_or_no="sí",
    negations="no|nunca|jamás|ning[uú]n[oa]?|tampoco",
    implied_negations="sin",
    conjunctions="pero|sino",
    opposites={"enable": ("activar", "d[eé]sactivar")},
    abbreviations="sra",
    number_words="""cero uno|una dos tres cuatro cinco seis siete ocho nueve diez once doce trece
    catorce quince dieciséis diecisiete dieciocho diecinueve veinte treinta cuarenta cincuenta
    sesenta setenta ochenta noventa cien mil""",
    source_words="desde",
    target_words="hasta",
    refusal="No he encontrado una respuesta a eso en el contenido de este sitio.",
    not_sure="No estoy seguro, pero estos fragmentos pueden ayudarte.",
    hello="¡Hola! Hazme una pregunta y responderé a partir del contenido de este sitio.",
    welcome="De nada. Pregúntame lo que quieras sobre este sitio.",
    goodbye="¡Hasta luego!",
    about="Soy un asistente automático. Hazme una pregunta y responderé a partir de"
    " este sitio, citando la fuente.",
    sorry="Lo siento. Prueba con otras palabras o con más detalles.",
    handoff="Para hablar con alguien, elige «Contactar con una persona» en el chat de"
    " este sitio y deja un mensaje.",
    no_handoff="Soy un asistente automático y no puedo pasarte con una persona. Pídeme"
    " los datos de contacto y los buscaré en este sitio.",
    greetings="hola|buenos dias|buenas( tardes| noches)?|que tal|como estas?",
    thanks="(muchas |mil )?gracias( de antemano)?( por (la|tu|su) ayuda)?|perfecto"
    "|ok|vale|genial|(ya )?(funciona|funciono)",
    farewells="adios|chao|hasta (luego|pronto|manana)",
    identity="(quien|que) eres|eres (una? )?(bot|robot|ia|humano|persona)|que (puedes"
    "|sabes) hacer|(necesito )?ayuda|tengo una (pregunta|duda)",
    complaints="(eso )?(no (me )?(ayuda|ayudo|sirve|sirvio|funciona|funciono)"
    "|(es incorrecto|esta mal))",
    person="((quiero|quisiera|puedo|necesito) )?hablar con (alguien|una? (persona"
    "|humano|agente|asesor)( real)?)|agente|asesor|persona real",
    overview="que es (esto|este sitio|esta (web|pagina))|de que (trata|va) (esto"
    "|este sitio|esta (web|pagina))|que (hacen|haceis|venden|vendeis|ofrecen|ofreceis)"
    "|que hay en (este sitio|esta (web|pagina))",
    subject="(?:qu[eé] (?:es|hace)|para qu[eé] sirve) {}",
    padding="si|pues|bueno|exactamente",
    grammar=Grammar(
        courtesies="(perdon|disculpe|disculpa|disculpen|lo siento)( (por )?(las? molestias?"
        "|mi espanol))?|(tengo )?una (pregunta|duda|consulta)|estimados( senores)?",
        sign_offs="(un )?(cordial )?saludos?( cordiales)?|atentamente",
        introduction="(?:me llamo|mi nombre es) {name}",
        mail_headers="de|para|enviado|fecha",
        subject_header="asunto",
        final_thanks="(?:muchas )?gracias",
        wrote="el .{5,150} escribió",
        closers="alguna (idea|sugerencia)|que (puedo|debo|tengo que) hacer"
        "|que hago( mal)?|(me )?(pueden|puedes|podeis) ayudar(me)?|es (eso )?(posible|normal)"
        "|se puede|por que|en serio|(de )?verdad|seguro",
        question="¿|(?:c[oó]mo|qué|d[oó]nde|cuándo|cu[aá]nt[oa]s?|cu[aá]l(?:es)?|quién"
        r"|por qu[eé]|puedo|se puede|hay|tienen)\b",
        second_question="[,;]? y (?:también )?(?=¿|(?:c[oó]mo|qué|d[oó]nde|cuándo"
        r"|cu[aá]nt[oa]s?|cu[aá]l(?:es)?|quién|por qué|puedo|se puede) \w)",
        joiner="y también|y|también|además",
        alternative=r"¿?o\b",
        says="mensaje|error|dice|muestra|aparece|sale|esto",
        continuation=r"^(?:y|pero|o|tambien|entonces|que hay de|que pasa (?:con|si))\b"
        r"|^(?:por que|como|cuanto)$|\btambien$",
        pronoun=r"eso|ese|esa|esos|esas|esto|ellos|alli|ahi|lo(?! que)|\w{2,20}[aei]rl[oa]s?",
        verbs=r"(?:como|puedo|se|cuanto) (?!lo\b)\w+|\w+[aei]r|no",
    ),
)
