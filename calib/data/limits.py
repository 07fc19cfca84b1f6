"""The largest input that the readers take."""

from dataclasses import dataclass

from calib.errors import InputError


@dataclass(frozen=True)
class SizeLimits:
    """`bytes` holds for each file or archive, unpacked, and `records` for all of them together."""

    bytes: int = 4 * 2**30
    records: int = 5_000_000

    def check_bytes(self, size: int, name: str) -> None:
        if size > self.bytes:
            raise InputError(
                f"{name}: over the limit of {self.bytes / 2**30:g} GiB a file, unpacked. "
                "Split it, or export fewer fields."
            )

    def check_records(self, count: int, name: str) -> None:
        if count > self.records:
            raise InputError(
                f"{name}: over the limit of {self.records:,} records or table rows. Use fewer years or journals."
            )
