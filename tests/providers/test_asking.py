"""What holds for all three CLIs."""

import json
import threading

import pytest

from tests.support import clis
from tests.support.model_server import Hang

pytestmark = pytest.mark.parametrize("name", ["claude", "codex", "gemini"])


def test_a_long_korean_prompt_arrives_intact_and_the_answer_comes_back(ws, ask, name):
    line = "로그인이 가끔 \"401\"을 'return' 합니다: `id` $(touch ran) ${HOME} \\n %s\t\u2028끝\n"
    prompt = "".join(f"{number} {line}" for number in range(3300)) + "왜?"
    assert len(prompt.encode()) > 300_000
    answer = {"cause": "경쟁\u2028상태"}

    with getattr(clis, name)(ws, answer) as server:
        reply = ask(name, prompt, model="chosen-model")

    assert (reply.status, json.loads(reply.text)) == ("answered", answer)
    assert reply.tokens == {"input": 100, "output": 20}
    assert prompt in server.requests[0].prompt
    assert server.requests[0].model == "chosen-model"
    assert "cause" in (ask.call.scratch / "stdout.log").read_text(encoding="utf-8")
    assert ws.git("status", "--porcelain") == ""


def test_a_server_that_never_replies_is_a_timeout_and_leaves_no_process(ws, ask, name):
    with getattr(clis, name)(ws, Hang()):
        reply = ask(name, timeout=4)
        ws.assert_no_processes()

    assert (reply.status, reply.reason) == ("timeout", "no answer within 4.0 s")


def test_stopping_in_the_middle_of_a_request_leaves_no_process(ws, ask, name):
    stop, started, running = threading.Event(), [], []

    def script(request):
        running.extend(process.pid for process in ws.processes())
        stop.set()
        return Hang()

    with getattr(clis, name)(ws, script):
        reply = ask(name, stop=stop, on_start=started.append)
        ws.assert_no_processes()

    assert reply.status == "stopped"
    assert started[0] in running


def test_a_missing_cli_comes_with_how_to_install_it(ask, name):
    reply = ask(name)

    assert (reply.status, reply.reason) == ("failed", "not installed")
    assert "npm install -g" in reply.remedy


def test_a_version_that_lacks_one_of_our_flags_says_so(ws, ask, name):
    with getattr(clis, name)(ws, "unused") as server:
        clis.reject_flags(ws, name)
        reply = ask(name)

    assert reply.reason.startswith("flags rejected: ")
    assert "retired" in reply.reason
    assert f"providers.{name}" in reply.remedy
    assert server.requests == []
