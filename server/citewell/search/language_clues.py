"""What gives away a language written in Latin letters, beyond its stop words."""

_CLUE_WORDS = {
    "en": """
account after all also before best between change cost delete don doesn each get help hours long
make many more much need new no not only other out password price pricing refund reset return
settings shipping up use used using want without work
""",
    "de": "kein keine kostet lange mehr muss möchte nicht noch nur ohne schon sehr viel viele",
    "fr": "aussi coûte faire faut ne pas plus pouvez sans tous tout très veux ça été",
    "es": "cuesta cuestan desde hacer hasta muy más necesito no quiero sin sobre también tengo",
    "pt": "até custa fazer faço já mais muito não preciso quero sem sobre também tenho",
    "it": "anche avete costa devo faccio fare molto non più possibile senza stato vorrei",
    "nl": "geen kost mag meer niet nog veel wel wil zonder",
    "sv": "finns får gör ingen inte kostar mycket många också utan vill",
    "da": "efter findes får ikke ingen koster meget nogle også uden vil",
    "no": "etter finnes får ikke ingen koster mye noen også uten vil",
    "fi": "ei eikä haluan ilman maksaa ole paljon paljonko",
    "pl": "bez chcę już kosztuje macie nie także tylko",
    "cs": "bez chci jen lze není stojí také",
    "ro": "costă după foarte fără mai nu vreau",
    "hu": "kell kerül nagyon nem nincs nélkül",
    "tr": "değil edebilirim istiyorum sonra yok zaman çok",
    # Without stemming of their own, but they must not pass for one of the above.
    "id": "adalah apakah bagaimana berapa bisa dan dari dengan di ini itu saya tidak untuk yang",
    "vi": "bao cho các có của gì không là làm một nhiêu những nào thế tôi trong và được để",
}
CLUE_WORDS = {language: frozenset(words.split()) for language, words in _CLUE_WORDS.items()}

_TELLING_LETTERS = {
    "de": "äöüß",
    "fr": "àâçèéêëîôùûœ",
    "es": "áéíñóú¿¡",
    "pt": "àáâãçéêíóôõú",
    "it": "àèéìòù",
    "sv": "åäö",
    "da": "åæø",
    "no": "åæø",
    "fi": "äö",
    "pl": "ąćęłńóśźż",
    "cs": "áčéěířšůýž",
    "ro": "ăâîșțşţ",
    "hu": "áéíóöőúüű",
    "tr": "çğıöşü",
    "vi": "ăđơưạảấầậếềệịọốồộớờợụủứừữự",
}
TELLING_LETTERS = {language: frozenset(letters) for language, letters in _TELLING_LETTERS.items()}

# Common words of other languages that English has too, as words, abbreviations or parts of names.
_ALSO_ENGLISH = """
ad ai al ale all als am ama an apa are as at au aux av az be ben bin biz by ca care ce ces chi ci
co com come comment con costa cu cum da dal dan dar das de del dell dem den der des di die din dit
do dont door dos dove du ed el em en era es et eu fare fi for ha had han hans hat he hem hon hun
ile im in ins io is ja jest ki kim la las le les lo los ma mag mai mam man me meg men met mi min
mir mit mitt mon mu na nas ne ni no non nu ob od of om on ons op os oss par pas pe per plus po pot
pour pro sa sans sau se seg sem sen ser ses si sig sin sind so son su sur ta te ten ti til till to
tout um un uno van var ve vi vid vil volt war was we wen ya yang
"""
ALSO_ENGLISH = frozenset(_ALSO_ENGLISH.split())
