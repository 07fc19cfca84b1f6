"""Requests to OpenAlex, with a timeout, retries and the user's key."""

import os
import re
from dataclasses import dataclass
from typing import Any

import httpx
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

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


class RefusedError(InputError):
    """OpenAlex answered that it will not serve this request."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(f"OpenAlex refused the request (HTTP {status}: {reason}).")
        self.status = status


class _PassingError(Exception):
    """A failure that another attempt may not meet."""


def connect(service: Service) -> httpx.Client:
    """The key goes in a header, so that no address in a log or a message holds it."""
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not re.fullmatch(r"[!-~]*", key):
        raise InputError(f"{KEY_VARIABLE} holds a space or an unusual character. Copy the key again.")
    headers = {"Authorization": f"Bearer {key}"} if key else {}
    return httpx.Client(base_url=service.url, headers=headers, timeout=service.timeout, follow_redirects=True)


def get(client: httpx.Client, service: Service, path: str, parameters: dict[str, str]) -> dict[str, Any]:
    retrying = Retrying(
        retry=retry_if_exception_type(_PassingError),
        stop=stop_after_attempt(service.attempts),
        wait=wait_exponential(multiplier=service.first_wait),
        reraise=True,
    )
    try:
        return retrying(_get_once, client, path, parameters)
    except _PassingError as error:
        raise InputError(f"OpenAlex failed {service.attempts} times: {error}. {_RESUME}") from None


def _get_once(client: httpx.Client, path: str, parameters: dict[str, str]) -> dict[str, Any]:
    try:
        response = client.get(path, params=parameters)
    except httpx.RequestError as error:
        raise _PassingError(f"no answer ({type(error).__name__}); check the connection") from None
    _check_status(response)
    try:
        body = response.json()
    except ValueError:
        body = None
    if not isinstance(body, dict):
        raise _PassingError("its answer is not the JSON expected")
    return body


def _check_status(response: httpx.Response) -> None:
    status = response.status_code
    budget = f"the day's budget comes back at midnight UTC, and a free key in {KEY_VARIABLE} raises it"
    if status == 429 and response.headers.get("X-RateLimit-Remaining") == "0":
        raise InputError(f"OpenAlex takes no more requests today: {budget}. {_RESUME}")
    if status == 401:
        raise InputError(f"OpenAlex wants a valid key. Set {KEY_VARIABLE} from openalex.org/settings/api.")
    if status in (403, 429):  # OpenAlex uses both for too many requests
        raise _PassingError(f"too many requests (HTTP {status}); {budget}")
    if status >= 500:
        raise _PassingError(f"server error (HTTP {status})")
    if not response.is_success:
        key = response.request.headers.get("Authorization", "").removeprefix("Bearer ")
        reason = response.text.replace(key, "<key>") if key else response.text
        raise RefusedError(status, " ".join(reason.split())[:200])
