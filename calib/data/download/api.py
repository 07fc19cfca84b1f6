"""Requests to OpenAlex, with a timeout, retries and the user's key."""

import os
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt

from calib.errors import InputError

KEY_VARIABLE = "OPENALEX_API_KEY"
_RESUME = "Run the same command again: the download goes on where it stopped."


@dataclass(frozen=True)
class Service:
    """Where OpenAlex is, and how patient to be with it."""

    url: str = "https://api.openalex.org"
    timeout: float = 60.0  # seconds
    attempts: int = 6
    first_wait: float = 1.0  # seconds; doubles with each attempt
    longest_wait: float = 120.0  # seconds; to be asked for more means that the day's budget is spent
    sleep: Callable[[float], None] = time.sleep


class RefusedError(InputError):
    """OpenAlex answered that it will not serve this request."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(f"OpenAlex refused the request (HTTP {status}: {reason}).")
        self.status = status


class _PassingError(Exception):
    """A failure that another attempt may not meet."""

    def __init__(self, reason: str, wait: float = 0) -> None:
        super().__init__(reason)
        self.wait = wait


def connect(service: Service) -> httpx.Client:
    """The key goes in a header, so that no address in a log or a message holds it."""
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise InputError(f"{KEY_VARIABLE} holds a space or an unusual character. Copy the key again.")
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    return httpx.Client(base_url=service.url, headers=headers, timeout=service.timeout, follow_redirects=True)


def get(client: httpx.Client, service: Service, path: str, parameters: dict[str, str]) -> dict[str, Any]:
    def wait(attempt: RetryCallState) -> float:
        asked = getattr(attempt.outcome and attempt.outcome.exception(), "wait", 0)
        return max(asked, service.first_wait * 2 ** (attempt.attempt_number - 1))

    retrying = Retrying(
        retry=retry_if_exception_type(_PassingError),
        stop=stop_after_attempt(service.attempts),
        wait=wait,
        sleep=service.sleep,
        reraise=True,
    )
    try:
        return retrying(_get_once, client, service, path, parameters)
    except _PassingError as error:
        raise InputError(f"OpenAlex failed {service.attempts} times: {error}. {_RESUME}") from None


def _get_once(client: httpx.Client, service: Service, path: str, parameters: dict[str, str]) -> dict[str, Any]:
    try:
        response = client.get(path, params=parameters)
    except httpx.RequestError as error:
        raise _PassingError(f"no answer ({type(error).__name__}); check the connection") from None
    _check_status(response, service)
    try:
        body = response.json()
    except ValueError:
        body = None
    if not isinstance(body, dict):
        raise _PassingError("its answer is not the JSON expected")
    if isinstance(body.get("meta"), dict) and body["meta"].get("timed_out"):
        raise _PassingError("its search timed out, and gave only part of the works")
    return body


def _asked_wait(response: httpx.Response) -> float | None:
    """`Retry-After` in seconds, which it gives as a number or as a date."""
    asked = response.headers.get("Retry-After", "").strip()
    if re.fullmatch(r"\d+(\.\d*)?", asked):
        return float(asked)
    date = parsedate_tz(asked)
    return mktime_tz(date) - time.time() if date else None


def _check_status(response: httpx.Response, service: Service) -> None:
    status = response.status_code
    budget = f"the day's budget comes back at midnight UTC, and a free key in {KEY_VARIABLE} raises it"
    asked = _asked_wait(response)
    # Too many requests in one second leave none remaining too, so that header alone does not tell.
    none_left = response.headers.get("X-RateLimit-Remaining") == "0" and "per second" not in response.text.lower()
    if status == 429 and (none_left if asked is None else asked > service.longest_wait):
        raise InputError(f"OpenAlex takes no more requests today: {budget}. {_RESUME}")
    if status == 401:
        raise InputError(f"OpenAlex wants a valid key. Set {KEY_VARIABLE} from openalex.org/settings/api.")
    wait = min(asked or 0, service.longest_wait)
    if status in (403, 429):  # OpenAlex uses both for too many requests
        raise _PassingError(f"too many requests (HTTP {status}); {budget}", wait)
    if status >= 500:
        raise _PassingError(f"server error (HTTP {status})", wait)
    if not response.is_success:
        key = response.request.headers.get("Authorization", "").removeprefix("Bearer ")
        reason = response.text.replace(key, "<key>") if key else response.text
        raise RefusedError(status, " ".join(reason.split())[:200])
