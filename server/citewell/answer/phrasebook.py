"""The fixed phrases in each language. The translations are machine-made."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Phrases:
    refusal: str
    hello: str
    welcome: str
    goodbye: str
    # Patterns for what a visitor says, in lower case and without accents or punctuation.
    greetings: str
    thanks: str
    farewells: str


# Where languages share a phrase, the first listed replies.
PHRASEBOOK = {
    "en": Phrases(
        refusal="I couldn't find an answer to that in this site's content.",
        hello="Hello! Ask me a question, and I'll answer from this site's content.",
        welcome="You're welcome. Ask me anything else about this site.",
        goodbye="Goodbye!",
        greetings="(hi|hello|hey|hiya|howdy|greetings|good (morning|afternoon|evening|day))( there"
        "| all)?|how are you( today| doing)?",
        thanks="(thanks|thank you|thx|ty|cheers|many thanks)( (so|very) much| a lot)?( for (the"
        "|your) help| that helps| that helped)?|ok|okay|great|perfect|cool|nice|awesome|got it",
        farewells="bye|goodbye|see you( later)?|good night",
    ),
    "de": Phrases(
        refusal="Dazu habe ich in den Inhalten dieser Website keine Antwort gefunden.",
        hello="Hallo! Stellen Sie mir eine Frage, und ich antworte anhand der Inhalte dieser"
        " Website.",
        welcome="Gern geschehen. Fragen Sie mich gern mehr zu dieser Website.",
        goodbye="Auf Wiedersehen!",
        greetings="hallo|moin|servus|gruss gott|guten (morgen|tag|abend)|wie geht( s|s| es)( dir"
        "| ihnen)?",
        thanks="(danke( schon|schon| sehr)?|(vielen|besten|herzlichen) dank)( fur (die|deine"
        "|ihre) hilfe)?|alles klar|ok",
        farewells="tschuss?|auf wiedersehen|bis (bald|spater|dann)|gute nacht",
    ),
    "fr": Phrases(
        refusal="Je n'ai pas trouvé de réponse à cette question dans le contenu de ce site.",
        hello="Bonjour ! Posez-moi une question et j'y répondrai à partir du contenu de ce site.",
        welcome="Je vous en prie. N'hésitez pas à me poser d'autres questions sur ce site.",
        goodbye="Au revoir !",
        greetings="bonjour|bonsoir|salut|coucou|(comment )?ca va|comment allez vous",
        thanks="merci( beaucoup| bien)?( pour (votre|ton|l) aide)?|d accord|parfait|ok",
        farewells="au revoir|a bientot|bonne (journee|soiree|nuit)",
    ),
    "es": Phrases(
        refusal="No he encontrado una respuesta a eso en el contenido de este sitio.",
        hello="¡Hola! Hazme una pregunta y responderé a partir del contenido de este sitio.",
        welcome="De nada. Pregúntame lo que quieras sobre este sitio.",
        goodbye="¡Hasta luego!",
        greetings="hola|buenos dias|buenas( tardes| noches)?|que tal|como estas?",
        thanks="(muchas |mil )?gracias( por (la|tu|su) ayuda)?|perfecto|ok",
        farewells="adios|chao|hasta (luego|pronto|manana)",
    ),
    "pt": Phrases(
        refusal="Não encontrei uma resposta para isso no conteúdo deste site.",
        hello="Olá! Faça uma pergunta e responderei com base no conteúdo deste site.",
        welcome="De nada. Pergunte o que quiser sobre este site.",
        goodbye="Até logo!",
        greetings="ola|oi|bom dia|boa (tarde|noite)|tudo bem",
        thanks="(muito )?obrigad[oa]( pela ajuda)?|valeu|perfeito|ok",
        farewells="tchau|adeus|ate (logo|mais|breve)",
    ),
    "it": Phrases(
        refusal="Non ho trovato una risposta nei contenuti di questo sito.",
        hello="Ciao! Fammi una domanda e risponderò in base ai contenuti di questo sito.",
        welcome="Prego. Chiedimi pure altro su questo sito.",
        goodbye="Arrivederci!",
        greetings="ciao|salve|buon ?giorno|buona ?sera|come (stai|va)",
        thanks="(molte )?grazie( mille| tante)?( per l aiuto)?|perfetto|va bene|ok",
        farewells="arrivederci|a presto|buona ?(notte|giornata)",
    ),
    "nl": Phrases(
        refusal="Ik heb daar geen antwoord op gevonden in de inhoud van deze site.",
        hello="Hallo! Stel me een vraag, dan antwoord ik op basis van de inhoud van deze site.",
        welcome="Graag gedaan. Vraag me gerust meer over deze site.",
        goodbye="Tot ziens!",
        greetings="hallo|hoi|goede(morgen|middag|navond|ndag)|hoe gaat het",
        thanks="(bedankt|dank ?(je|u)( ?wel)?|hartelijk dank)( voor (de|je|uw) hulp)?|ok",
        farewells="doei|tot (ziens|later)|fijne dag",
    ),
    "sv": Phrases(
        refusal="Jag hittade inget svar på det i innehållet på den här webbplatsen.",
        hello="Hej! Ställ en fråga så svarar jag utifrån innehållet på den här webbplatsen.",
        welcome="Varsågod. Fråga gärna mer om den här webbplatsen.",
        goodbye="Hej då!",
        greetings="hej(?! da)|hejsan|tjena|god (morgon|dag|kvall)|hur mar du",
        thanks="(tusen )?tack( sa mycket)?( for hjalpen)?|okej|ok",
        farewells="hej ?da|adjo|vi ses|god natt",
    ),
    "pl": Phrases(
        refusal="Nie udało mi się znaleźć odpowiedzi na to pytanie w treści tej witryny.",
        hello="Dzień dobry! Zadaj pytanie, a odpowiem na podstawie treści tej witryny.",
        welcome="Proszę bardzo. Chętnie odpowiem na inne pytania o tę witrynę.",
        goodbye="Do widzenia!",
        greetings="czesc|witam|witaj|dzien dobry|dobry wieczor|jak sie masz",
        thanks="(bardzo )?(dziekuje|dzieki)( bardzo)?( za pomoc)?|ok",
        farewells="do (widzenia|zobaczenia)|na razie|dobranoc",
    ),
    "ru": Phrases(
        refusal="Мне не удалось найти ответ на этот вопрос в материалах сайта.",
        hello="Здравствуйте! Задайте вопрос, и я отвечу по материалам этого сайта.",
        welcome="Пожалуйста! Задавайте другие вопросы об этом сайте.",
        goodbye="До свидания!",
        greetings="привет|здравствуй(те)?|добрый (день|вечер)|доброе утро|как дела",
        thanks="(большое )?спасибо( большое)?( за помощь)?|благодарю|понятно|хорошо|ок",
        farewells="пока|до (свидания|встречи)|всего доброго",
    ),
    "tr": Phrases(
        refusal="Bu sitenin içeriğinde buna bir yanıt bulamadım.",
        hello="Merhaba! Bir soru sorun, bu sitenin içeriğine göre yanıtlayayım.",
        welcome="Rica ederim. Bu siteyle ilgili başka sorular da sorabilirsiniz.",
        goodbye="Hoşça kalın!",
        greetings="merhaba(lar)?|selam(lar)?|gunaydin|iyi (gunler|aksamlar)|nasilsin(iz)?",
        thanks="(cok )?(tesekkurler|tesekkur ederim|sag ?ol(un)?)|tamam",
        farewells="hosca ?kal(in)?|gorusuruz|gule gule|iyi geceler",
    ),
    "ja": Phrases(
        refusal="このサイトの内容からは、その質問への回答が見つかりませんでした。",
        hello="こんにちは。ご質問をどうぞ。このサイトの内容をもとにお答えします。",
        welcome="どういたしまして。このサイトについて、ほかにもお気軽にご質問ください。",
        goodbye="ご利用ありがとうございました。",
        greetings="こんにち[はわ]|こんばんは|おはよう(ございます)?|はじめまして",
        thanks="(どうも)?ありがとう(ございます|ございました)?|どうも|(わ|分)かりました",
        farewells="さようなら|さよなら|またね|バイバイ|おやすみ(なさい)?",
    ),
    "ko": Phrases(
        refusal="이 사이트의 내용에서 해당 질문에 대한 답을 찾지 못했습니다.",
        hello="안녕하세요! 질문해 주시면 이 사이트의 내용을 바탕으로 답변해 드리겠습니다.",
        welcome="천만에요. 이 사이트에 대해 더 궁금한 점이 있으면 물어보세요.",
        goodbye="안녕히 가세요!",
        greetings="안녕(하세요|하십니까)?|반갑습니다",
        thanks="(정말 )?(감사합니다|감사해요|고맙습니다|고마워요?)|알겠습니다",
        farewells="안녕히 ?(계세요|가세요)|잘 ?가요?|또 봐요",
    ),
    "ar": Phrases(
        refusal="لم أجد إجابة عن ذلك في محتوى هذا الموقع.",
        hello="مرحبًا! اطرح سؤالك وسأجيب من محتوى هذا الموقع.",
        welcome="على الرحب والسعة. اسألني عن أي شيء آخر يخص هذا الموقع.",
        goodbye="مع السلامة!",
        greetings="مرحبا|[أا]هلا( وسهلا)?|السلام عليكم|(صباح|مساء) الخير|كيف حالك",
        thanks="شكرا( جزيلا)?( لك| لكم)?|حسنا",
        farewells="مع السلامة|وداعا|[إا]لى اللقاء",
    ),
    "zh": Phrases(
        refusal="我在本网站的内容中没有找到这个问题的答案。",
        hello="您好！请提问，我会根据本网站的内容回答。",
        welcome="不客气。关于本网站，欢迎继续提问。",
        goodbye="再见！",
        greetings="[你您]好[吗啊呀]?|嗨|哈喽|(早上|上午|下午|晚上)好|早安|在吗",
        thanks="(非常)?(谢谢|感谢|多谢)([你您](的帮助)?|啦)?|好的|明白了",
        farewells="再见|拜拜|晚安",
    ),
    "zh-Hant": Phrases(
        refusal="我在本網站的內容中沒有找到這個問題的答案。",
        hello="您好！請提問，我會根據本網站的內容回答。",
        welcome="不客氣。關於本網站，歡迎繼續提問。",
        goodbye="再見！",
        greetings="[你您]好嗎?|嗨|哈囉|早安|午安|在嗎",
        thanks="(非常)?(謝謝|感謝|多謝)([你您](的幫助|的幫忙)?|啦)?|好的|了解",
        farewells="再見|掰掰|拜拜|晚安",
    ),
}
