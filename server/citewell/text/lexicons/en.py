"""English."""

from citewell.text.lexicons.schema import (
    Contrasts,
    Grammar,
    Phrasebook,
    polite,
    word_pairs,
    word_set,
)

LEXICON = Phrasebook(
    stop_words=word_set("""a about am an and any are as at be been being but by can could d did do
    does doing for from had has have having he her hers him his how i if in into is it its ll m me
    my of on or our ours please re s shall she should so some such t tell than that the their theirs
    them then there these they this also again else many more much too those to us ve was we were
    what when where which who whom whose why will with would you your yours"""),
    clue_words=word_set("""account after all also before best between change cost delete don doesn
    each get help hours long make many more much need new no not only other out password price
    pricing refund reset return settings shipping up use used using want without work"""),
    lookalikes=word_set("""ad af ai al ale all als am ama an apa ar are as at au aux av az be ben
    bin biz by ca care ce ces che chi cho ci co com come comment con costa cu cum da dal dan dar das
    dat de del dell dem den der des di die dies din dit do dont door dos dove du ed el em en er era
    es est et eu fare fi for fra ha had han hans hat he hem ho hon hun il ile im in ini ins io is ja
    jake jest ki kim la las le les lo los ma macie mag mai mam man mate me meg men met mi min mir
    mis mit mitt mon mu na nas ne ni no non nu ob od of og om on ons op os oss ou par pas pe per
    plus po pot pour pro proc sa sans sao sau se seg sem sen ser ses si sig sin sind so son su sur
    são ta take te ten ti til till to tout um un uno van var ve vi vid vil volt von war was wat we
    wen wo ya yang yo za"""),
    politeness=polite(
        "(?:hi|hello|hey)(?: there)?(?! world)|good (?:morning|afternoon|evening)|excuse me"
        "|(?:(?:can|could|would) you (?:please )?)?tell me|i(?: would|'d) like to know",
        "(?:many )?thanks(?: a lot| in advance)?|thank you(?: (?:so|very) much)?",
        "please|pls|kindly",
    ),
    contractions={
        r"\b(?:can'?t|cannot)\b": "can not",
        r"\bwon't\b": "will not",
        r"\b(do|does|did|is|are|was|were|has|have|could|should|would)n'?t\b": r"\1 not",
        r"\b(what|where|when|who|how|why|that|there|it)'s\b": r"\1 is",
        r"\bwhats\b": "what is",
        r"\b(what|you|we|they)'re\b": r"\1 are",
        r"\bi'm\b": "I am",
    },
    articles=word_set("a an the"),
    changed_by_an_article=word_set("few little second third quarter most least"),
    common_verbs=word_set("""add book buy cancel change create delete download find get install make
    need offer open place request reset return send start update upload use want"""),
    agreeing_forms={"are": "is", "am": "is", "were": "was", "does": "do", "has": "have"},
    plural_endings={
        "(?<=..[^aeiou])ies$": "y",
        "(?<=ss|x|[^a]ch|sh)es$": "",
        "(?<=..[^siuo])s$": "",
    },
    never_plural=word_set("""news windows https ones tens hundreds thousands millions billions
    seconds thirds"""),
    yes_or_no="yes|no",
    negations=r"not(?! (?:only|just)\b)|no(?! (?:more|less|later|fewer|matter)\b|\.)|never|cannot"
    r"|none|nothing|nobody|neither|nor|\w* ?n['’]t|unable",
    shorthand=dict(
        word_pairs("""u/you ur/your r/are im/I'm ive/I've i/I dont/don't doesnt/doesn't
        didnt/didn't cant/can't wont/won't isnt/isn't arent/aren't wasnt/wasn't havent/haven't
        hasnt/hasn't couldnt/couldn't whats/what's wheres/where's whens/when's hows/how's
        whos/who's theres/there's thats/that's youre/you're pls/please plz/please abt/about
        acct/account appt/appointment info/information pw/password pwd/password msg/message
        pic/picture pics/pictures mins/minutes hrs/hours wanna/want_to gonna/going_to
        max/maximum""")
    ),
    contrasts=Contrasts(
        opposites=word_pairs("""in/out up/down before/after within/after add/remove start/end
        open/close send/receive import/export enable/disable increase/decrease minimum/maximum
        early/late public/private with/without upload/download upgrade/downgrade"""),
        particles=word_pairs("on/off"),
        undoing_prefixes=("un", "de", "dis", "non"),
        weekdays="(?:mon|tues|wednes|thurs|fri|satur|sun)day",
        asks={
            "reason": r"\bwhy\b",
            "time": r"^when\b|\bwhen (?:is|do|will|can)\b|\bwhat (?:time|day)"
            r"|\bhow (?:long|soon|often|quickly|much time)"
            r"|\bhow many (?:minute|hour|day|week|month|year)",
            "amount": r"\bhow (?:much|many|big)\b|\b(?:cost|price|fee)\b",
            "person": r"^who\b",
            "way": r"\bhow (?:do|can|to|should)\b|^where\b",
        },
    ),
    source_words="from",
    target_words="to|into",
    implied_negations=r"without|except\w*|exclu\w+|only|instead|rather|lack\w*|fail\w*|avoid\w*"
    r"|prevent\w*|prohibit\w*|forbid\w*|refus\w+|den(?:y|ied|ies)|free|optional|non-?\w+|\w{3,}less"
    r"|impossible|un(?!der|it|i[qvo]|til|less)\w{4,}|in(?:valid|active|eligible|compatible|correct)"
    r"|disabl\w+",
    conjunctions="but|although|though|whereas|while|because|unless|if|when|which|so that",
    opposites={
        "enable": (
            r"enabl\w+|activat\w+|(?:turn|switch)\w*(?: (?!off\b)\S+){0,4} on|set(?:ting)? ?up",
            r"disabl\w+|deactivat\w+|(?:turn|switch)\w*(?: (?!on\b)\S+){0,4} off",
        ),
        "add": (r"add(?:ing)?|creat(?:e|ing)", r"remov(?:e|ing)|delet(?:e|ing)"),
        "import": (r"import(?!an[tc])\w{0,5}", r"export\w{0,5}"),
        "upload": (r"upload\w*", r"download\w*"),
        "upgrade": (r"upgrad\w+", r"downgrad\w+"),
        "encrypt": (r"encrypt\w*", r"decrypt\w*"),
        "increase": (r"increas\w+", r"decreas\w+"),
        "log in": (r"(?:log|sign)\w* ?in", r"(?:log|sign)\w* ?out"),
        "opt in": (r"opt\w* in", r"opt\w* out"),
        "pause": (r"paus(?:e|ing)", r"resum(?:e|ing)"),
    },
    abbreviations="mrs?|ms|dr|prof|st|jr|sr|vs|cf|approx|incl|excl|dept|mt",
    ordinal_words="""zeroth first second third fourth fifth sixth seventh eighth ninth tenth
    eleventh twelfth thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth
    twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth hundredth
    thousandth""",
    number_words="""zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy
    eighty ninety hundred thousand""",
    refusal="I couldn't find an answer to that in this site's content.",
    not_sure="I'm not sure, but these passages may help.",
    hello="Hello! Ask me a question, and I'll answer from this site's content.",
    welcome="You're welcome. Ask me anything else about this site.",
    goodbye="Goodbye!",
    about="I'm an automated assistant. Ask me a question, and I'll answer from this"
    " site's content and show you the source.",
    sorry="Sorry about that. Try asking in other words, or with more detail.",
    handoff="To reach a person, choose “Contact a person” in this site's chat and leave a message.",
    no_handoff="I'm an automated assistant and can't pass you to a person. Ask me for"
    " contact details, and I'll look for them on this site.",
    greetings="(hi+|hello+|hey+|heya|hiya|howdy|yo|greetings|good (morning|afternoon"
    "|evening|day))( there| all| again| everyone| folks| guys| (support )?team| support| bot)?"
    "|dear (sirs?( or madam)?|madam|all|(support )?team|support)|how (are|r) (you|u)( today"
    "| doing)?|how is it going|what is up|(is )?any(one|body) (there|here)|are you there",
    thanks="(thanks?( you| u)?|thankyou|thx|thnx|ty|tysm|cheers|many thanks)( (so"
    "|very) much| a (lot|bunch|million)| again| anyway| mate)?( in advance)?( for (the|your|any"
    "|all the) (help|time|answer|info|reply)| for (that|helping))?|ok|okay|alright|(thats "
    "|that is )?(great|perfect|cool|nice|awesome|brilliant|excellent)|got it|i see|understood"
    "|(that )?makes sense|(that|this|it) (worked|works( now)?|helps|helped|(fixed|solved"
    "|did) it|did the trick|answers (it|my question))( a lot| perfectly)?|works now|(that (is"
    "|was) |thats )?(very |really |super )?helpful|(problem )?solved|all good|(much "
    "|i )?appreciated?( it)?|good to know|will do|never ?mind",
    farewells="bye( bye| for now)?|good ?bye|see (you|ya)( later)?|good night"
    "|have a (good|nice|great) (day|one|evening|weekend)|take care|(no )?(that is|thats"
    "|that ll be) all( for now)?|no thanks|no thank you",
    identity="(who|what) (are|r) (you|u)( exactly)?|who is this|who am i (talking"
    "|speaking|chatting) (to|with)|what is your name|(are you|r u|is this|am i (talking"
    "|speaking|chatting) (to|with)) (an? )?(real |actual |live )?(bot|chat ?bot|robot|ai"
    "|human( being)?|person|machine|real|chatgpt)( or (an? )?(real )?(bot|robot|ai|human|person"
    "|not))?|what (else )?can (you|u) (do|help( me)? with)( for me)?|what (can"
    "|should) i ask( you)?|how (can you help( me)?|do you work)|(i need (some )?|can (you"
    "|u) )?help( me)?|i (have|got) a (quick )?question|can i ask( you)? (a question|something)",
    complaints="((that|this|it) )?(still )?(did|does) not (really )?(help( me)?|work"
    "|answer (it|my question))( at all| either)?|((that|this|it|your answer) (is|was) |thats "
    "|you are )?(still |just |completely )?(wrong( answer)?|incorrect|useless|unhelpful|no help"
    "|not (very )?(right|correct|true|helpful|useful|helping|it|what i (asked( for)?|meant"
    "|wanted|need)))|you (did|do) not (understand( me)?|answer( my question)?)"
    "|i (still )?do not (understand|get it)|(that|this) makes no sense|still not working"
    "|bad (bot|answer)",
    person="((can|could|may) (i|we) |(i|we) (just )?(want|need|would like|d like) to |i wanna "
    "|let me |how (do|can) i (?!chat|.*(support|service|manager|staff))|is it possible to )?((talk"
    "|speak|chat) (to|with)|((can|could) you )?(connect|transfer|put) me( through)? (to|with)|(get"
    "|give) me|i (want|need)(?! support| staff| sales)) (an? |the |your )?(real |live |actual "
    "|human )?(human( being)?|person|agent|operator|representative|rep|(someone|somebody)( real"
    "| else| (from|in) (support|your team))?|staff|manager|(support|customer (support"
    "|service))( agent| team)?)( instead| now)?|(an? )?((real|live|actual|human) (person|human"
    "|agent|operator|support)|human|agent|representative)|live chat|is there an? (real )?(human"
    "|person)( there| i can (talk|speak) (to|with))?",
    overview="what is (all )?(this|it)( (web ?)?site| page| product| app| service| company| project"
    "| place| thing| tool)?( all)?( about| for)?|what is (the|your) ((web ?)?site|product|company"
    "|project)( all)?( about| for)?|what this( (web ?)?site)? is( about)?|what (do"
    "|does) (you( guys)?|it|(this|the|your) ((web ?)?site|product|app|service|company|project|tool)"
    "|this) (do|sell|offer|make|provide)( here)?|what (products|services) do you (have|sell|offer"
    "|provide)|what (is|can i (find|do)) (here|(on|in) (this (web ?)?site|these docs))|what (do"
    "|does) (these docs|this (web ?)?site|this manual) cover|(tell me )?about (this( (web ?)?site"
    "| product)?|your (company|product))|(give me )?an overview",
    subject="what (?:exactly )?is {}(?: all about| about| used for| for)?|what does {} do",
    padding="oh|ah|um|hmm+|well|so|and|but|yes|yeah|yep|no|nope|sorry|plz|wow|exactly"
    "|actually|i am new( here)?",
    grammar=Grammar(
        courtesies="(i am |so )?(sorry|apologies)( (to (bother|trouble) you|for (my"
        "|the) (bad |poor )?(english|long (message|post)|trouble)|if this (is (obvious|a (silly"
        "|dumb|stupid) question)|has been asked( before)?)|for (the|a) (silly|dumb|stupid"
        "|basic) question))?|(i )?hope (you are (doing )?well|this (e ?mail "
        "|message )?finds you well)|(just |i have )?(a )?quick question|i have a question"
        "|to whom it may concern|any help (is|would be) (much |greatly )?appreciated",
        sign_offs="((with )?(kind|best|warm|many) )?(regards|wishes)|(all the )?best"
        "|(yours )?(sincerely|faithfully)|yours truly|tia|sent from my (iphone|ipad|phone|android)",
        introduction="my name(?: is|['’]s) {name}",
        mail_headers="from|to|cc|sent|date",
        subject_header="subject",
        final_thanks=r"(?<!\b(?:say|says|saying|send|give|a|the|to|of|my) )(?:thanks"
        "|thank you|thx)",
        wrote="on .{5,150} wrote",
        closers="(does )?(any(one|body) (have |got )?)?(any )?(ideas?|thoughts"
        "|suggestions?|advice|tips|help|clues?)( (on )?(why|what i (am missing|did wrong"
        "|am doing wrong)|how to fix (it|this)))?|(so )?what (do|should|can|must) (i"
        "|we) (need to |have to )?(do|try)( now| next| here| about (it|this|that))?|what (am i"
        "|did i) (doing wrong|do wrong|missing|miss)|(can|could) (you|someone|anyone) (help"
        "|advise|assist)( me| us)?( out| with (this|that))?|is (that|this|it) (possible|normal"
        "|expected|ok|okay|right|allowed|a bug)|how (do|can) (i|we) (fix|solve|do) (it|this"
        "|that)|is there (a (way|fix|workaround)|(something|anything) i can (do|try))"
        "|what is (wrong|going on|happening)|what does (it|this|that) mean|why( is that| not)?"
        "|(if so )?how|what now|right|advise|let me know|really|seriously|(are you )?sure|correct",
        question=r"(?:how|what|whats|where|when|why|who|which)\b|if .{1,80}? (?:can"
        "|could|do|does|did|is|are|was|will|would|should|may|must|has|have|am) (?:i|we|you|it"
        r"|my)\b|(?:can|could|do|does|did|is|are|was|will|would|should|may|must|has|have"
        r"|am)(?:n['’]?t)? (?!not\b|been\b|tried\b)",
        second_question=r"(?:[,;] ?| )(?:and also|and|also|plus) (?=(?:how \w+ (?:\w+ )?"
        r"|which \w+ |what \w+ |(?:how|what|whats|where|when|why|who|which) )(?:can|could|do"
        r"|does|did|is|are|was|will|would|should|may|must|has|have|am)\b|(?:how|what|whats|where"
        r"|when|why|who|which)['’]s |(?!(?:do|have|did) (?:it|my|your)\b)(?:can|could|do|does"
        "|did|is|are|was|will|would|should|may|must|has|have|am) (?:i|you|we|they|it|there|my"
        r"|your)\b)|[,;] ?(?:and also|and|also|plus),? (?=(?:how|what|whats|where|when|why|who"
        r"|which) \w+ \w|(?:can|could|do|does|did|is|are|was|will|would|should|may|must|has|have"
        r"|am) (?!not\b|it\W*$))",
        joiner="and also|and|also|plus|btw|by the way|second(?:ly)?",
        alternative=r"(?:or|i mean|like|if (?:so|not))\b",
        says="says?|said|shows?|prints?|gives?|gets?|got|see|error|message|output"
        "|logs?|this|following",
        continuation="^(?:and|also|but|or|then|plus|same (?:for|with)|(?:what|how) about|what if"
        r"|what else|anything else|if (?:so|not)|even (?:if|for|on|with))\b|^(?:why|why not|how"
        r"|how so|how much|how long|where|when)$|\b(?:too|as well|instead|afterwards|after that)$",
        pronoun="it(?! (?:is )?(?:possible|ok|okay|safe|necessary|true|normal) (?:to"
        r"|for|that|if)\b| (?:take|cost) to\b)|its|that|they|them|their|those|(?:this"
        "|these)(?! (?:web ?)?site| docs)|(?<!is |are )there(?! is| are)|(?<=(?:which|other"
        r"|another|new|a \w{1,12}|the \w{1,12}) )ones?|one$|both",
        verbs=r"(?:i|we|you|to|how) (?:not |still |just |also )?\w+|(?:need"
        r"|want) to \w+|not|happens?|still|about|long|cancel|delete|change|turn|make|undo",
    ),
)
