"""Each vendor's wire format."""

import base64
import json
import struct


def _sse(data, event=None):
    return (f"event: {event}\n" if event else "") + f"data: {json.dumps(data)}\n\n"


class OpenAI:
    content_type = "text/event-stream"

    def __init__(self, request, input_tokens):
        self.request, self.input_tokens = request, input_tokens

    def error(self, message):
        return {"error": {"message": message, "type": "server_error", "param": None, "code": None}}

    def opening(self):
        return self._choice({"role": "assistant", "content": ""})

    def text(self, piece):
        return self._choice({"content": piece})

    def stream_error(self, message):
        return _sse(self.error(message))

    def closing(self, output_tokens, at_limit):
        frames = self._choice({}, "length" if at_limit else "stop")
        if self.request.get("stream_options", {}).get("include_usage"):
            usage = {
                "prompt_tokens": self.input_tokens,
                "completion_tokens": output_tokens,
                "total_tokens": self.input_tokens + output_tokens,
            }
            frames += self._chunk([], usage)
        return frames + "data: [DONE]\n\n"

    def embeddings(self, vectors):
        if self.request.get("encoding_format") == "base64":
            packed = (struct.pack(f"<{len(vector)}f", *vector) for vector in vectors)
            vectors = [base64.b64encode(vector).decode() for vector in packed]
        return {
            "object": "list",
            "model": self.request["model"],
            "data": [
                {"object": "embedding", "index": index, "embedding": vector}
                for index, vector in enumerate(vectors)
            ],
            "usage": {"prompt_tokens": self.input_tokens, "total_tokens": self.input_tokens},
        }

    def _choice(self, delta, finish_reason=None):
        return self._chunk([{"index": 0, "delta": delta, "finish_reason": finish_reason}])

    def _chunk(self, choices, usage=None):
        head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 0}
        return _sse({**head, "model": self.request["model"], "choices": choices, "usage": usage})


class Anthropic:
    content_type = "text/event-stream"

    def __init__(self, request, input_tokens):
        self.request, self.input_tokens = request, input_tokens

    def error(self, message, kind="rate_limit_error"):
        return {"type": "error", "error": {"type": kind, "message": message}}

    def opening(self):
        cached = self.input_tokens // 2
        message = {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": self.request["model"],
            "content": [],
            "stop_reason": None,
            "usage": {
                "input_tokens": self.input_tokens - cached,
                "cache_creation_input_tokens": 0,
                "cache_read_input_tokens": cached,
                "output_tokens": 1,
            },
        }
        block = {"type": "text", "text": ""}
        return (
            self._event("message_start", message=message)
            + self._event("content_block_start", index=0, content_block=block)
            + self._event("ping")
        )

    def text(self, piece):
        delta = {"type": "text_delta", "text": piece}
        return self._event("content_block_delta", index=0, delta=delta)

    def stream_error(self, message):
        return _sse(self.error(message, "overloaded_error"), "error")

    def closing(self, output_tokens, at_limit):
        delta = {"stop_reason": "max_tokens" if at_limit else "end_turn", "stop_sequence": None}
        return (
            self._event("content_block_stop", index=0)
            + self._event("message_delta", delta=delta, usage={"output_tokens": output_tokens})
            + self._event("message_stop")
        )

    def _event(self, name, **fields):
        return _sse({"type": name, **fields}, name)


class Ollama:
    content_type = "application/x-ndjson"

    def __init__(self, request, input_tokens):
        self.request, self.input_tokens = request, input_tokens

    def error(self, message):
        return {"error": message}

    def opening(self):
        return ""

    def text(self, piece):
        return self._line(piece, done=False)

    def stream_error(self, message):
        return json.dumps(self.error(message)) + "\n"

    def closing(self, output_tokens, at_limit):
        counts = {"prompt_eval_count": self.input_tokens, "eval_count": output_tokens}
        return self._line("", done=True, done_reason="length" if at_limit else "stop", **counts)

    def embeddings(self, vectors):
        return {"model": self.request["model"], "embeddings": vectors}

    def _line(self, content, **fields):
        message = {"role": "assistant", "content": content}
        return json.dumps({"model": self.request["model"], "message": message, **fields}) + "\n"
