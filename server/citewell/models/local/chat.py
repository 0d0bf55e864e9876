"""A transformers chat model in this process, on the GPU if there is one."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import torch
from jinja2 import TemplateError
from transformers import AutoModelForCausalLM, AutoTokenizer, StoppingCriteria, TextStreamer

from citewell.errors import ModelUnavailableError
from citewell.models.base import Prompt, Usage
from citewell.models.failures import CUT_SHORT, TOO_LONG, ProviderError, failure, first_line
from citewell.models.local.torch_models import loading, running

_SOURCE = "The local model"


class TransformersChat:
    def __init__(self, folder: Path, closed: threading.Event) -> None:
        options: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
        on_gpu = torch.cuda.is_available()
        with loading(folder):
            self._tokenizer: Any = AutoTokenizer.from_pretrained(folder, **options)
            if not self._tokenizer.chat_template:
                raise ModelUnavailableError(
                    f"The model in {folder} has no chat template. Choose an instruction-tuned one."
                )
            # Most CPUs only emulate the 16-bit types that chat models are stored in.
            self._model: Any = AutoModelForCausalLM.from_pretrained(
                folder, dtype="auto" if on_gpu else "float32", **options
            )
            self._model.to("cuda" if on_gpu else "cpu")
        self._closed = closed
        # One reply already uses every core, so replies take turns.
        self._thread = ThreadPoolExecutor(1, "model-chat")

    async def stream(self, prompt: Prompt) -> AsyncGenerator[str | Usage, None]:
        loop = asyncio.get_running_loop()
        pieces: asyncio.Queue[str | None] = asyncio.Queue()
        abandoned = threading.Event()

        def emit(text: str) -> None:
            if text and not abandoned.is_set():
                loop.call_soon_threadsafe(pieces.put_nowait, text)

        reply = loop.run_in_executor(self._thread, self._generate, prompt, emit, abandoned)
        reply.add_done_callback(lambda _: pieces.put_nowait(None))
        try:
            while (piece := await pieces.get()) is not None:
                yield piece
            usage, finished = await reply
        finally:
            abandoned.set()
            reply.cancel()
        yield usage
        if not finished:
            raise failure(_SOURCE, CUT_SHORT if self._closed.is_set() else TOO_LONG)

    def _generate(
        self, prompt: Prompt, emit: Callable[[str], None], abandoned: threading.Event
    ) -> tuple[Usage, bool]:
        inputs = self._encode(prompt)
        input_tokens = inputs["input_ids"].shape[1]
        context = getattr(self._model.config, "max_position_embeddings", None)
        if context and input_tokens + prompt.max_output_tokens > context:
            raise failure(_SOURCE, f"the prompt and reply do not fit its {context} tokens")
        with running():
            output = self._model.generate(
                **inputs.to(self._model.device),
                max_new_tokens=prompt.max_output_tokens,
                do_sample=False,
                streamer=_Streamer(self._tokenizer, emit),
                stopping_criteria=[_StopWhenSet(abandoned, self._closed)],
            )[0]
        ends = self._model.generation_config.eos_token_id
        finished = int(output[-1]) in (ends if isinstance(ends, list) else [ends])
        return Usage(input_tokens, len(output) - input_tokens), finished

    def _encode(self, prompt: Prompt) -> Any:
        messages = [{"role": "system", "content": prompt.system}]
        messages += [{"role": turn.role, "content": turn.text} for turn in prompt.turns]
        try:
            return self._tokenizer.apply_chat_template(
                messages, add_generation_prompt=True, return_dict=True, return_tensors="pt"
            )
        except TemplateError as error:
            raise ProviderError(
                _SOURCE, "its template refused", first_line(error.message)
            ) from error


class _Streamer(TextStreamer):
    def __init__(self, tokenizer: Any, emit: Callable[[str], None]) -> None:
        super().__init__(tokenizer, skip_prompt=True, skip_special_tokens=True)
        self._emit = emit

    def on_finalized_text(self, text: str, stream_end: bool = False) -> None:
        self._emit(text)


class _StopWhenSet(StoppingCriteria):
    def __init__(self, *events: threading.Event) -> None:
        self._events = events

    def __call__(self, input_ids: torch.Tensor, scores: Any, **kwargs: Any) -> Any:
        stop = any(event.is_set() for event in self._events)
        return torch.full((len(input_ids),), stop, device=input_ids.device)
