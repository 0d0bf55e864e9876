import pytest

from citewell.answer.phrasebook import PHRASEBOOK
from citewell.answer.phrases import refusal, small_talk_reply
from citewell.search.languages import detect

SMALL_TALK = {
    "en": ("Hi there, how are you?", "OK, thanks a lot!", "Thanks, bye"),
    "de": ("Guten Tag!", "OK, danke schön", "Tschüß"),
    "fr": ("Bonjour, ça va ?", "Merci beaucoup", "À bientôt"),
    "es": ("¡Buenos días!", "Muchas gracias", "adios"),
    "pt": ("Olá", "Muito obrigada", "Até logo"),
    "it": ("Buongiorno", "Grazie mille", "Arrivederci"),
    "nl": ("Goedemorgen", "Dank je wel", "Tot ziens"),
    "sv": ("Hej!", "Tack så mycket", "Hej då"),
    "pl": ("Cześć", "Dziękuję bardzo", "Do widzenia"),
    "ru": ("Здравствуйте!", "Большое спасибо", "До свидания"),
    "tr": ("İyi günler", "Teşekkür ederim", "Hoşça kalın"),
    "ja": ("こんにちは。", "ありがとうございます", "さようなら"),
    "ko": ("안녕하세요", "감사합니다", "안녕히 계세요"),
    "ar": ("مرحبًا", "شكراً جزيلاً", "مع السلامة"),
    "zh": ("你好！", "好的谢谢", "再见"),
    "zh-Hant": ("你好嗎？", "謝謝您", "再見"),
}


@pytest.mark.parametrize("language", PHRASEBOOK)
def test_small_talk_is_answered_in_its_language(language):
    phrases = PHRASEBOOK[language]
    replies = [small_talk_reply(message) for message in SMALL_TALK[language]]
    assert replies == [phrases.hello, phrases.welcome, phrases.goodbye]


@pytest.mark.parametrize(
    "message",
    ["Hi, what does Pro cost?", "Hallo, was kostet Pro?", "你好，怎么退款", "hity", "", "???"],
)
def test_anything_more_is_not_small_talk(message):
    assert small_talk_reply(message) is None


@pytest.mark.parametrize("language", sorted(PHRASEBOOK.keys() - {"zh-Hant"}))
def test_refusal_is_in_the_language_asked_for(language):
    assert detect(refusal(language, "?"), default="sw") == language


def test_chinese_refusal_follows_the_script_of_the_question():
    assert "没有" in refusal("zh", "如何申请退款")
    assert "沒有" in refusal("zh", "如何申請退款")


def test_other_languages_are_refused_in_english():
    assert refusal("fi", "Paljonko se maksaa?") == PHRASEBOOK["en"].refusal
