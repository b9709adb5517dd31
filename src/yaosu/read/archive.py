"""Zip files: archives of inputs, and the packages that Office files are."""

from contextlib import suppress
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from yaosu.errors import InputError
from yaosu.read import limits
from yaosu.read.decode import decode

_UTF8_NAME = 0x800


def open_zip(stream: IO[bytes], unpacked: limits.Limit) -> ZipFile:
    """The stated sizes can be trusted, because zipfile unpacks no more than a member states."""
    try:
        archive = ZipFile(stream)
    except BadZipFile as error:
        raise InputError("the file is truncated or damaged; download it again") from error
    limits.ZIP_MEMBERS.check(len(archive.infolist()))
    unpacked.check(sum(member.file_size for member in archive.infolist()))
    return archive


def member_names(archive: ZipFile) -> list[tuple[str, ZipInfo]]:
    """The files in order of name. Windows writes names in its own code page, without saying so."""
    files = [member for member in archive.infolist() if not member.is_dir()]
    named = [(member.filename, member) for member in files if member.flag_bits & _UTF8_NAME]
    if legacy := [member for member in files if not member.flag_bits & _UTF8_NAME]:
        names = [member.filename for member in legacy]
        if not "".join(names).isascii():
            with suppress(InputError, UnicodeError):
                names = decode("//".join(names).encode("cp437")).split("//")
        named += zip(
            names if len(names) == len(legacy) else (m.filename for m in legacy),
            legacy,
            strict=True,
        )
    return sorted(
        ((n.replace("\\", "/"), m) for n, m in named), key=lambda pair: pair[0].split("/")
    )
