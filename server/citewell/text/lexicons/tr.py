"""Turkish."""

from citewell.text.lexicons.schema import Phrasebook, polite, word_set

LEXICON = Phrasebook(
    stop_words=word_set("""ama ben benim bir biz bu bunu da de daha en gibi hangi hem ile ise için
    kadar kaç ki kim mi misiniz miyim mu musunuz mü mı mısınız mıyım nasıl ne neden nedir nelerdir
    nerede niçin o olan olarak sen siz var ve veya ya şu"""),
    clue_words=word_set("değil edebilirim istiyorum sonra yok zaman çok"),
    clue_letters="çğıöşü",
    politeness=polite("merhaba|selam", "teşekkürler|teşekkür ederim", "lütfen"),
    yes_or_no="evet|hayır",
    refusal="Bu sitenin içeriğinde buna bir yanıt bulamadım.",
    not_sure="Emin değilim, ancak bu bölümler yardımcı olabilir.",
    hello="Merhaba! Bir soru sorun, bu sitenin içeriğine göre yanıtlayayım.",
    welcome="Rica ederim. Bu siteyle ilgili başka sorular da sorabilirsiniz.",
    goodbye="Hoşça kalın!",
    about="Ben otomatik bir asistanım. Bir soru sorun, bu siteye göre yanıtlayıp"
    " kaynağını göstereyim.",
    sorry="Üzgünüm. Başka sözcüklerle veya daha ayrıntılı sormayı deneyin.",
    handoff="Bir yetkiliye ulaşmak için bu sitenin sohbetinde “Contact a person”"
    " seçeneğini seçip mesaj bırakın.",
    no_handoff="Ben otomatik bir asistanım ve sizi bir yetkiliye aktaramam. İletişim"
    " bilgilerini sorarsanız bu sitede ararım.",
    greetings="merhaba(lar)?|selam(lar)?|gunaydin|iyi (gunler|aksamlar)|nasilsin(iz)?",
    thanks="(cok )?(tesekkurler|tesekkur ederim|sag ?ol(un)?)|tamam|ise yaradi",
    farewells="hosca ?kal(in)?|gorusuruz|gule gule|iyi geceler",
    identity="(sen )?kimsin(iz)?|(sen )?(bot|robot|insan) m[ui]s[ui]n|ne(ler)? yapabilirsin|yardim",
    complaints="(bu )?(yardimci olmadi|ise yaramadi|yanlis)",
    person="(bir )?(insanla|yetkiliyle|temsilciyle) (konusmak|gorusmek) istiyorum"
    "|canli destek|musteri temsilcisi",
    overview="bu (site )?ne(dir)?|bu site ne hakkinda|ne (yapiyorsunuz|satiyorsunuz"
    "|sunuyorsunuz)|bu sitede ne(ler)? var",
    subject="{} (?:nedir|ne işe yarar)",
)
