"""A model that follows a script, behind as much of each vendor's streaming API as its client needs."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from socketserver import ThreadingMixIn
from typing import NamedTuple

CLOSING_WORDS = "That is all."


class ToolCall(NamedTuple):
    name: str
    arguments: dict | str


def _named_events(*events):
    return "".join(f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n" for name, data in events)


def _as_anthropic(call, turn):
    if call:
        opening = {"type": "tool_use", "id": f"toolu_{turn}", "name": call.name, "input": {}}
        content = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    else:
        opening = {"type": "text", "text": ""}
        content = {"type": "text_delta", "text": CLOSING_WORDS}
    usage = {"usage": {"input_tokens": 10, "output_tokens": 10}}
    header = {"id": f"msg_{turn}", "type": "message", "role": "assistant", "model": "scripted", "content": []}
    return _named_events(
        ("message_start", {"message": header | usage}),
        ("content_block_start", {"index": 0, "content_block": opening}),
        ("content_block_delta", {"index": 0, "delta": content}),
        ("content_block_stop", {"index": 0}),
        ("message_delta", {"delta": {"stop_reason": "tool_use" if call else "end_turn"}} | usage),
        ("message_stop", {}),
    )


def _as_openai(call, turn):
    if call:  # Codex's default model has one tool, which runs JavaScript that calls the others.
        program = f"text(await tools.{call.name}({json.dumps(call.arguments)}))"
        output = {"type": "custom_tool_call", "call_id": f"call_{turn}", "name": "exec", "input": program}
    else:
        output = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": CLOSING_WORDS}]}
    return _named_events(
        ("response.output_item.done", {"item": output}),
        ("response.completed", {"response": {"id": f"resp_{turn}"}}),
    )


def _as_google(call, turn):
    said = {"functionCall": {"name": call.name, "args": call.arguments}} if call else {"text": CLOSING_WORDS}
    candidate = {"content": {"role": "model", "parts": [said]}, "finishReason": "STOP"}
    return f"data: {json.dumps({'candidates': [candidate]})}\n\n"


_DIALECTS = {"messages": _as_anthropic, "responses": _as_openai, "streamGenerateContent": _as_google}


class ScriptedModel(ThreadingMixIn, HTTPServer):
    """Makes one call of the script a turn, and then only closes. `turns` holds the request of each turn."""

    daemon_threads = True

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), _Endpoint)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.turns = []
        self._script = iter(script)

    def answer(self, operation, request):
        # Claude Code and Gemini CLI also ask for titles and the like, and offer no tools then.
        is_turn = operation == "responses" or request.get("tools")
        if not is_turn:
            return _DIALECTS[operation](None, 0)
        self.turns.append(request)
        return _DIALECTS[operation](next(self._script, None), len(self.turns))


class _Endpoint(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers["Content-Length"]))
        operation = self.path.partition("?")[0].replace(":", "/").rpartition("/")[2]
        if operation not in _DIALECTS:
            self.send_error(404)
            return
        stream = self.server.answer(operation, json.loads(sent)).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(stream)))
        self.end_headers()
        self.wfile.write(stream)

    def do_GET(self):
        self.send_error(404)
