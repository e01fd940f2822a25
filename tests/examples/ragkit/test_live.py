"""The terminal's client. Every request goes to a server that the test started; a default address is only compared."""

import sys
import time
from email.utils import formatdate

import pytest

from ragkit.fake_model import Move
from ragkit.live import LiveModel, retry_after
from ragkit.loop import ModelError, converse, run
from ragkit.providers import PROVIDERS, Endpoint, SettingError, from_environment
from tests.model_server import HANG, KEY, Canned, model_server, refusal
from tests.office import ONE_ANSWER, ONE_PART, TOOLBOX
from tests.support import ROOT, command

SPEND_CAP = {"type": "rate_limit_error", "message": "Capped", "details": {"error_code": "enforced_spend_limit_reached"}}


@pytest.fixture
def server():
    with model_server() as server:
        yield server


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr("ragkit.live.time.sleep", slept.append)
    return slept


def ask(server, provider="anthropic", key=KEY, **options):
    endpoint = Endpoint(PROVIDERS[provider], server.base_url(provider), "some-model", key)
    return run(converse(ONE_PART, TOOLBOX, endpoint.provider.wire), LiveModel(endpoint, **options))


def agent(server, provider, *arguments, lesson="on-the-wire", **variables):
    environment = server.environment(provider, **variables)
    return command(ROOT / "examples" / lesson, sys.executable, "-S", "agent.py", *arguments, env=environment)


def test_a_compatible_server_needs_no_key_and_gets_the_older_limit(server):
    server.key = None
    assert ask(server, "compatible", key="").answer == ONE_ANSWER
    assert "authorization" not in server.seen[0].headers
    assert set(server.seen[0].body) == {"model", "messages", "tools", "max_tokens"}


def test_a_wrong_key_is_not_retried_or_repeated(server):
    with pytest.raises(ModelError, match=r"refused \(401\). Set ANTHROPIC_API_KEY") as raised:
        ask(server, key="wrong")
    assert "wrong" not in str(raised.value)
    assert len(server.seen) == 1


def test_retry_after_is_honoured_and_otherwise_it_backs_off(server, waits):
    server.script = [refusal(429, Retry_After="7"), refusal(529)]
    assert ask(server).answer == ONE_ANSWER
    assert waits == [7, 4]


@pytest.mark.parametrize(
    ("script", "message", "waited"),
    [
        ([refusal(429, Retry_After="3")] * 3, r"rate limit was reached \(429\). Wait 3 s", [3, 3]),
        ([refusal(429, Retry_After="900")], "Wait 900 s", []),
        ([Canned(502, "<html>")] * 3, r"overloaded \(502\). Try again later.$", [2, 4]),
        ([refusal(404, "no such model")], "Check the model's name.* said: no such model", []),
        ([refusal(403)], "has access to the model", []),
        ([refusal(400, f"Bad header {KEY}")], r"can use tools. The service said: Bad header \[key\]", []),
        ([Canned(200, "<html>")], "did not answer with JSON", []),
        ([Canned(200, {"error": {"message": "Upstream down"}})], "with an error. The service said: Upstream down", []),
        ([Canned(400, [{"error": {"message": "In a list"}}])], "said: In a list", []),
        ([Canned(402, {"message": "Top up"})], r"out of credit .*\(402\).* said: Top up", []),
        ([Canned(429, {"error": SPEND_CAP})], r"spending limit \(429\).* said: Capped", []),
        ([refusal(429, X_Should_Retry="false")], "trying again will not help", []),
        ([refusal(429, Retry_After="Fri, 31 Dec 99999 23:59:59 GMT")], "Wait more than a day", []),
        ([refusal(400, "Send anthropic-workspace-id")], "Set ANTHROPIC_WORKSPACE_ID", []),
        *(([Canned(200, '{"content":' + "[" * n + "]" * n + "}")], "JSON that can be read", []) for n in (900, 5000)),
        ([HANG], "within 0.2 s. Try again, or allow longer with --timeout", []),
    ],
)
def test_a_failure_names_its_cure(server, waits, script, message, waited):
    server.script = list(script)
    with pytest.raises(ModelError, match=message):
        ask(server, timeout=0.2 if script == [HANG] else 60)
    assert waits == waited


@pytest.mark.parametrize("status", [302, 307])
def test_the_key_does_not_follow_a_redirect(server, status):
    with model_server() as elsewhere:
        server.script = [Canned(status, headers=(("Location", f"{elsewhere.url}/v1/messages"),))]
        with pytest.raises(ModelError, match="redirects"):
            ask(server)
        assert elsewhere.seen == []


def test_a_server_that_has_stopped(server):
    server.shutdown()
    server.socket.close()
    with pytest.raises(ModelError, match=r"Could not reach http://127\.0\.0\.1.* that it is running"):
        ask(server)


def test_retries_count_towards_the_cap(server, waits):
    server.script = [refusal(500)]
    with pytest.raises(ModelError, match="cap of 2 model calls"):
        ask(server, max_calls=2)
    assert len(server.seen) == 2


def test_retry_after_in_all_its_forms():
    assert [retry_after(header) for header in ("2", "0.5", "-1", "", "soon", "inf", "nan")] == [2, 1, 0] + [None] * 4
    assert 3000 < retry_after(formatdate(time.time() + 3600, usegmt=True)) <= 3600


@pytest.mark.parametrize(
    ("variables", "provider", "url", "key"),
    [
        ({"ANTHROPIC_API_KEY": " k\r\n"}, "anthropic", "https://api.anthropic.com/v1/messages", "k"),
        ({"ANTHROPIC_AUTH_TOKEN": "t"}, "anthropic", "https://api.anthropic.com/v1/messages", "t"),
        ({"OPENAI_API_KEY": "k", "ANTHROPIC_API_KEY": ""}, "responses", "https://api.openai.com/v1/responses", "k"),
        ({"OPENAI_BASE_URL": "http://box:8/v1/"}, "compatible", "http://box:8/v1/chat/completions", ""),
        ({"OPENAI_BASE_URL": "http://box/v1/chat/completions"}, "compatible", "http://box/v1/chat/completions", ""),
    ],
)
def test_the_usual_variables_are_read(variables, provider, url, key):
    endpoint = from_environment(variables, model="m")
    assert (endpoint.provider, endpoint.url, endpoint.key) == (PROVIDERS[provider], url, key)
    assert "key=" not in repr(endpoint)


@pytest.mark.parametrize(
    ("variables", "provider", "message"),
    [
        ({}, None, "Set ANTHROPIC_API_KEY or OPENAI_API_KEY"),
        ({"ANTHROPIC_API_KEY": "a", "OPENAI_API_KEY": "b"}, None, "Name one after --live"),
        ({"ANTHROPIC_API_KEY": "a"}, "openai", "Set OPENAI_API_KEY"),
        ({"OPENAI_API_KEY": "a"}, "compatible", "Set OPENAI_BASE_URL"),
        ({"OPENAI_BASE_URL": "localhost:11434"}, None, "an address like http://localhost:11434/v1"),
        ({"OPENAI_BASE_URL": "http://box:port"}, None, "an address like"),
        ({"OPENAI_BASE_URL": "https://me:secret@box"}, None, "no password"),
        ({"OPENAI_BASE_URL": "http://box/v1", "OPENAI_API_KEY": "a"}, None, "others could read the key"),
        ({"OPENAI_API_KEY": "“a”"}, None, "Copy the key again"),
        ({"OPENAI_API_KEY": "a", "OPENAI_MODEL": ""}, None, "Add --model NAME"),
    ],
)
def test_a_wrong_setting_names_its_cure(variables, provider, message):
    with pytest.raises(SettingError, match=message):
        from_environment({"OPENAI_MODEL": "m", **variables}, provider)


@pytest.mark.parametrize(("provider", "lesson"), [("anthropic", "on-the-wire"), ("openai", "tool-contract")])
def test_live_from_a_terminal(server, provider, lesson):
    server.decide = lambda chat: Move(f"A reply from afar.\x1b[2J {KEY}")
    result = agent(server, provider, "--live", lesson=lesson)
    assert result.returncode == 0, result.stdout
    assert result.stdout.count("  Fake\n") == 3
    assert result.stdout.count("  Live, unverified\n    answer: A reply from afar.\ufffd[2J [key]\n") == 3
    assert result.stdout.endswith("model calls: 3\n")


@pytest.mark.parametrize(
    ("arguments", "variables", "status", "message"),
    [
        (["--live", "--max-calls", "1"], {}, 1, "cap of 1 model calls"),
        (["--live"], {"ANTHROPIC_API_KEY": "other"}, 1, "The key was refused"),
        (["--live"], {"ANTHROPIC_MODEL": ""}, 2, "No model is named"),
        (["--live", "--question", " "], {}, 2, "--question is empty"),
    ],
)
def test_the_terminal_reports_a_failure_without_a_traceback(server, arguments, variables, status, message):
    result = agent(server, "anthropic", *arguments, **variables)
    assert (result.returncode, message in result.stdout, "Traceback" in result.stdout) == (status, True, False)


def test_nothing_is_sent_without_live(server):
    assert agent(server, "anthropic", "conversation").returncode == 0
    assert server.seen == []


def test_a_gateway_keeps_chat_completions_and_is_told_when_its_model_needs_responses(server):
    server.script = [refusal(400, "Tools are not supported in /v1/chat/completions. Use /v1/responses.")]
    assert "Use --live responses." in agent(server, "openai", "--live", "openai").stdout
    result = agent(server, "openai", "--live", "responses", "--question", "When is the canteen open?")
    assert (result.returncode, result.stdout.count("11:30")) == (0, 2)
    assert [seen.path for seen in server.seen] == ["/v1/chat/completions", "/v1/responses", "/v1/responses"]


def test_the_workspace_and_the_limit_on_a_reply_can_be_set(server):
    result = agent(server, "anthropic", "--live", "--max-tokens", "2", ANTHROPIC_WORKSPACE_ID="wrkspc_1")
    assert "The option --max-tokens raises it." in result.stdout
    assert (server.seen[0].headers["anthropic-workspace-id"], server.seen[0].body["max_tokens"]) == ("wrkspc_1", 2)


@pytest.mark.parametrize(("words", "read", "warns"), [(100, 120, False), (6000, 2050, True), (6000, 6100, False)])
def test_a_prompt_that_a_local_server_may_have_cut_gets_a_warning(server, words, read, warns):
    said = []
    model = LiveModel(Endpoint(PROVIDERS["compatible"], server.base_url("openai"), "m"), notify=said.append)
    server.script = [Canned(200, {"usage": {"prompt_tokens": read}})] * 2
    for _ in range(2):
        model({"messages": [{"role": "user", "content": "word " * words}]})
    assert ["OLLAMA_CONTEXT_LENGTH" in warning for warning in said] == [True] * warns
