"""What the assistant says when it is not answering from the content."""

import re

REFUSAL = "I couldn't find an answer to that in this site's content."

_SMALL_TALK = (
    (
        r"(hi|hello|hey|hiya|howdy|greetings|good (morning|afternoon|evening|day))( there| all)?"
        r"( how are you( today| doing)?)?|how are you( today| doing)?",
        "Hello! Ask me a question, and I'll answer from this site's content.",
    ),
    (
        r"((ok|okay|great|perfect|cool|nice|awesome|got it) )*"
        r"(thanks|thank you|thx|ty|cheers|many thanks)( (so|very) much| a lot)?"
        r"( for (the|your) help| that helps| that helped)?|ok|okay|great|perfect|cool|got it",
        "You're welcome. Ask me anything else about this site.",
    ),
    (r"((ok|okay|thanks|thank you) )*(bye|goodbye|bye bye|see you|good night)", "Goodbye!"),
)


def small_talk_reply(message: str) -> str | None:
    """Only for a message that is nothing else: "Hi, what does Pro cost?" is a question."""
    words = " ".join(re.findall(r"\w+", message.casefold()))
    return next((reply for pattern, reply in _SMALL_TALK if re.fullmatch(pattern, words)), None)
