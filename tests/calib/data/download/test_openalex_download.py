"""The download, against a loopback server that behaves as OpenAlex's documentation says."""

import gzip
import json
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from calib.data.download.api import Service
from calib.data.download.journal import download
from calib.data.options import OpenAlexQuery
from calib.data.read import read_corpus
from calib.errors import InputError

QUERY = OpenAlexQuery(issn="0027-8424", years=(2007, 2015))
KEY = "not-a-real-key"
TEAMS = {7: 130, 8: 100}


def work(number, most=None):
    authors = [{"author": {"id": f"A{number}0{place}"}} for place in range(TEAMS.get(number, 2))]
    return {
        "id": f"https://openalex.org/W{number}",
        "publication_year": 2007,
        "authorships": authors[:most],
        "referenced_works": [f"https://openalex.org/W{number - 1}"],
    }


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, server = urlsplit(self.path), self.server
        query = dict(parse_qsl(address.query))
        server.requests.append((address.path, query, self.headers["Authorization"]))
        faults = server.faults.get(query.get("cursor", address.path))
        fault = faults.pop(0) if faults else None
        if fault == "hang":
            server.closing.wait()
        elif fault:
            self.answer(*fault)
        elif address.path != "/works":
            self.answer(200, json.dumps(work(int(address.path.removeprefix("/works/W")))))
        else:
            start = int(query["cursor"].replace("*", "0"))
            numbers = range(start, min(start + int(query["per_page"]), server.served))
            meta = {"count": server.count, "next_cursor": str(numbers.stop) if numbers else None}
            self.answer(200, json.dumps({"meta": meta, "results": [work(number, 100) for number in numbers]}))

    def answer(self, status, body="", headers=()):
        self.send_response(status)
        for header in headers:
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENALEX_API_KEY", KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.faults, server.closing = [], {}, threading.Event()
        server.count = server.served = 250
        server.service = Service(f"http://127.0.0.1:{server.server_port}", attempts=3, first_wait=0)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def fetch(server, tmp_path):
    return lambda query=QUERY, **options: download(query, cache=tmp_path, service=server.service, **options)


def cursors(server):
    return [query["cursor"] for path, query, _ in server.requests if path == "/works"]


def test_pages_are_followed_and_cut_author_lists_refetched(server, fetch):
    seen = []
    files = fetch(progress=lambda *counts: seen.append(counts))
    reading = read_corpus(files)
    assert (reading.account.papers, reading.account.citations, reading.account.author_lists_cut) == (
        250,
        249,
        0,
    )
    assert reading.corpus.authors.lengths()[7:9].tolist() == [130, 100]
    assert seen[:3] == [(100, 250), (200, 250), (250, 250)]
    assert server.requests[0][1]["filter"] == "primary_location.source.issn:0027-8424,publication_year:2007-2015"
    assert {key for _, _, key in server.requests} == {f"Bearer {KEY}"}
    assert KEY not in f"{files} {gzip.decompress(files[0].read_bytes())} {[q for _, q, _ in server.requests]}"


def test_finished_download_is_reused_for_the_same_query_only(server, fetch, monkeypatch):
    files = fetch()
    server.requests.clear()
    assert (fetch(), server.requests) == (files, [])
    monkeypatch.delenv("OPENALEX_API_KEY")
    assert fetch(OpenAlexQuery(issn=QUERY.issn)) != files
    assert server.requests[0][2] is None


@pytest.mark.parametrize("fault", [(500,), (429,), (403,), (200, '{"meta": ')])
def test_passing_failures_are_retried(server, fetch, fault):
    server.faults["100"] = [fault, fault]
    assert read_corpus(fetch()).account.papers == 250


def test_silent_server_times_out(server, fetch):
    server.service = replace(server.service, timeout=0.05, attempts=1)
    server.faults["*"] = ["hang"]
    with pytest.raises(InputError, match="Timeout"):
        fetch()


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ([(503,)] * 3, "failed 3 times"),
        ([(429, "", [("X-RateLimit-Remaining", "0")])], "midnight UTC"),
        ([(401, KEY)], "valid key"),
        ([(400, f"bad cursor for {KEY}")], "bad cursor"),
        ([(200, "{}")], "not a page"),
    ],
)
def test_stopped_download_resumes(server, fetch, faults, cause):
    server.faults["200"] = list(faults)
    with pytest.raises(InputError, match=cause) as caught:
        fetch()
    assert KEY not in str(caught.value)
    server.requests.clear()
    assert read_corpus(fetch()).account.records == 250
    assert cursors(server) == ["200", "250"]


def test_work_that_has_gone_is_reported_as_cut(server, fetch):
    server.faults["/works/W7"] = [(404,)]
    assert read_corpus(fetch()).account.author_lists_cut == 1


@pytest.mark.parametrize(
    ("count", "served", "cause"), [(0, 0, "no works"), (250, 120, "120 of 250"), (10**7, 250, "limit of")]
)
def test_empty_short_or_huge_result_is_not_kept(server, fetch, count, served, cause):
    server.count, server.served = count, served
    with pytest.raises(InputError, match=cause):
        fetch()
    server.count = server.served = 250
    assert read_corpus(fetch()).account.papers == 250


@pytest.mark.parametrize("keep", [0, 30], ids=["empty", "cut short"])
def test_damaged_cache_is_fetched_again(server, fetch, tmp_path, keep):
    server.faults["200"] = [(503,)] * 3
    with pytest.raises(InputError, match="failed 3 times"):
        fetch()
    for _ in ("its pages", "the finished file"):
        damaged = list(tmp_path.rglob("*.gz"))
        assert damaged
        for path in damaged:
            path.write_bytes(path.read_bytes()[:keep])
        assert read_corpus(fetch()).account.papers == 250


def test_page_that_timed_out_is_neither_the_end_nor_cached(server, fetch):
    partial = (200, json.dumps({"meta": {"count": 100, "next_cursor": None, "timed_out": True}, "results": []}))
    server.faults["100"] = [partial] * 4
    with pytest.raises(InputError, match="timed out"):
        fetch()
    assert read_corpus(fetch()).account.papers == 250


def test_last_page_cannot_lower_the_total(server, fetch):
    server.faults["100"] = [(200, json.dumps({"meta": {"count": 100, "next_cursor": None}, "results": []}))]
    with pytest.raises(InputError, match="100 of 250"):
        fetch()


@pytest.mark.parametrize(
    ("body", "headers", "wait"),
    [("", [("Retry-After", "7")], 7), ("over 100 requests per second", [], 0)],
)
def test_too_many_requests_in_a_second_are_waited_out(server, fetch, body, headers, wait):
    waits = []
    server.service = replace(server.service, sleep=waits.append)
    server.faults["100"] = [(429, body, [("X-RateLimit-Remaining", "0"), *headers])]
    assert (read_corpus(fetch()).account.papers, waits) == (250, [wait])


@pytest.mark.parametrize("until", ["30000", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_long_retry_after_is_the_daily_limit(server, fetch, until):
    server.faults["100"] = [(429, "", [("Retry-After", until)])]
    with pytest.raises(InputError, match="no more requests today"):
        fetch()
