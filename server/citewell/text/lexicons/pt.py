"""Portuguese."""

from citewell.text.lexicons.schema import Phrasebook, polite, word_set

LEXICON = Phrasebook(
    stop_words=word_set("""a ao aos as com como da das de do dos e ela elas ele eles em entre era
    essa esse esta este está estão eu foi foram há isso isto lhe mas me meu meus minha minhas na nas
    no nos nossa nosso o onde os ou para pela pelas pelo pelos pode por porque posso quais qual
    quando quanta quantas quanto quantos que quem se ser seu seus sua suas são tem têm um uma você
    vocês à às é"""),
    clue_words=word_set("""assinatura até custa fazer faço já mais muito não preciso preço quero sem
    senha sobre também tenho"""),
    clue_letters="àáâãçéêíóôõú",
    politeness=polite("olá|oi|bom dia|boa tarde", "(?:muito )?obrigad[oa]", "por favor"),
    articles=word_set("o os as"),
    plural_endings={r"(?<=.{3}[^s])s$": ""},
    yes_or_no="sim|não",
    negations="não|nunca|nenhuma?",
    implied_negations="sem",
    refusal="Não encontrei uma resposta para isso no conteúdo deste site.",
    not_sure="Não tenho certeza, mas estes trechos podem ajudar.",
    hello="Olá! Faça uma pergunta e responderei com base no conteúdo deste site.",
    welcome="De nada. Pergunte o que quiser sobre este site.",
    goodbye="Até logo!",
    about="Sou um assistente automático. Faça uma pergunta e responderei com base"
    " neste site, indicando a fonte.",
    sorry="Desculpe. Tente com outras palavras ou com mais detalhes.",
    handoff="Para falar com alguém, escolha “Falar com uma pessoa” no chat deste site"
    " e deixe uma mensagem.",
    no_handoff="Sou um assistente automático e não posso transferir para uma pessoa."
    " Peça os dados de contato e vou procurá-los neste site.",
    greetings="ola|oi|bom dia|boa (tarde|noite)|tudo bem",
    thanks="(muito )?obrigad[oa]( pela ajuda)?|valeu|perfeito|ok|funcionou|deu certo",
    farewells="tchau|adeus|ate (logo|mais|breve)",
    identity="quem e voce|quem es tu|voce e (uma? )?(robo|bot|ia|humano|pessoa)"
    "|o que voce (pode|sabe) fazer|ajuda",
    complaints="(isso )?(nao (ajudou|funcionou)|esta errado)",
    person="((quero|posso|preciso) )?falar com (alguem|(uma? )?(pessoa|humano"
    "|atendente))|atendente",
    overview="o que e (isto|isso|este site)|sobre o que e este site|o que voces (fazem"
    "|vendem|oferecem)|o que (ha|tem) neste site",
    subject="(?:o que (?:[eé]|faz)|para que serve) {}",
)
