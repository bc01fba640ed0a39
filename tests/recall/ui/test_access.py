"""Who gets in, over real HTTP."""

import pytest

PATHS = ["/", "/entries", "/static/style.css", "/jobs/none", "/no/such/page"]


def test_the_token_is_exchanged_for_a_cookie_and_leaves_the_address(served):
    answer = served.get(f"{served.entrance}&q=cache", Cookie=None)

    assert (answer.status, answer.headers["Location"]) == (303, "/?q=cache")
    cookie, *attributes = answer.headers["Set-Cookie"].split("; ")
    assert cookie.startswith(f"mem-{served.port}=")
    assert served.entrance.partition("=")[2] not in cookie
    assert set(attributes) == {"HttpOnly", "Path=/", "SameSite=strict"}
    assert served.get("/static/style.css", Cookie=cookie).status == 200


def test_nothing_is_served_without_the_token_or_its_cookie(served):
    token = served.entrance.partition("=")[2]
    for cookie in (None, f"mem-{served.port}=", f"mem-{served.port}=é", served.cookie[:-1], f"x{served.cookie}"):
        assert {served.get(path, Cookie=cookie).status for path in PATHS} == {403}
        assert served.post("/recheck", Cookie=cookie).status == 403
    for wrong in ("", token[:-1], f"{token}x", "%C3%A9%FF"):
        answer = served.get(f"/?token={wrong}", Cookie=None)
        assert (answer.status, answer.headers["Set-Cookie"]) == (403, None)
    assert served.post(f"/recheck?token={token}", Cookie=None).status == 403


def test_only_its_own_host_is_answered(served):
    port = served.port
    for host in ("", "example.invalid", f"example.invalid:{port}", f"127.0.0.1:{port + 1}", f"localhost.test:{port}"):
        assert {served.get(path, Host=host).status for path in (*PATHS, served.entrance)} == {403}
    assert served.get("/static/style.css", Host=f"localhost:{port}").status == 200


def test_only_its_own_pages_can_ask(served):
    other_port = f"http://127.0.0.1:{served.port + 1}"
    for origin in (other_port, "http://127.0.0.1", "http://example.invalid", f"{served.origin}0", "null", ""):
        assert served.post("/recheck", Origin=origin).status == 403
        assert served.get("/static/style.css", Origin=origin).status == 403
    assert served.post("/recheck", Origin=None).status == 403
    assert served.get("/static/app.js", Sec_Fetch_Site="same-site", Sec_Fetch_Dest="script").status == 403
    assert served.get("/static/app.js", Sec_Fetch_Site="same-site", Sec_Fetch_Dest="document").status == 200
    assert served.post("/recheck").status == 303


def test_every_answer_has_the_policy_and_none_has_cors(served):
    answers = [served.get(path) for path in (*PATHS, served.entrance)]
    answers += [served.get("/", Cookie=None), served.get("/", Host="example.invalid"), served.post("/recheck")]
    answers += [served.send("OPTIONS", "/recheck", Origin=served.origin, Access_Control_Request_Method="POST")]

    for headers in (answer.headers for answer in answers):
        policy = dict(rule.split(" ", 1) for rule in headers["Content-Security-Policy"].split("; "))
        assert set(policy.values()) == {"'none'", "'self'"}
        assert policy["default-src"] == policy["frame-ancestors"] == policy["base-uri"] == "'none'"
        assert (headers["X-Content-Type-Options"], headers["Cache-Control"]) == ("nosniff", "no-store")
        assert [name for name in headers if name.lower().startswith("access-control")] == []


def test_static_files_come_only_from_their_folders(served):
    for path in ("../access.py", "%2e%2e/access.py", "..%2f__init__.py", "../templates/base.html", "%00", "x" * 5000):
        assert served.get(f"/static/{path}").status == 404


@pytest.mark.parametrize("path", ["//example.invalid/", "/\\example.invalid/", "/%09/example.invalid/"])
def test_no_redirect_leads_to_another_host(served, path):
    entered = served.get(path + served.entrance[1:])
    returned = served.post("/jobs/none/stop", Referer=f"http://example.invalid{path}")

    assert {entered.headers["Location"], returned.headers["Location"]} <= {"/example.invalid/", "/%09/example.invalid/"}


def test_a_form_past_the_limit_is_refused(served):
    room = 2**20 - len("unused=")
    assert served.post("/recheck", {"unused": "x" * room}).status == 303
    answer = served.post("/recheck", {"unused": "x" * (room + 1)})

    assert answer.status == 413
    assert "larger than the limit" in answer.text
