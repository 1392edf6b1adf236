"""The files beside an unfinished output, and a program that meets faults while it writes them."""
import os
import signal
import struct
import zlib

SIGNATURE = len("tilestar journal 1\n")
DESCRIPTION, ANSWERS, CHECKPOINT, ATTEMPT, ENTRIES, SEGMENT = range(1, 7)
SEGMENT_BOARDS = 4096
ANSWER_LOGS, SEGMENT_LOGS, DRAFT = "*-*-[1-9]*.log", "*-*-0.log", "*.store/????????????.part"


def frames(path):
    """(offset, kind, bytes) for each frame, up to the first that is not whole."""
    data, offset = path.read_bytes(), SIGNATURE
    while offset + 9 <= len(data):
        checksum, size, kind = struct.unpack_from("<IIB", data, offset)
        frame = data[offset:offset + 9 + size]
        if zlib.crc32(frame[4:]) != checksum:
            return
        yield offset, kind, frame
        offset += len(frame)


def logs(output, pattern):
    return sorted(output.with_name(output.name + ".store").glob(pattern))


def as_format_1(output):
    """A journal as the first release wrote them, with the answers that the run's logs hold."""
    found = [frame for log in logs(output, ANSWER_LOGS) for frame in frames(log)]
    return b"".join([b"tilestar journal 1\n", found[0][2],
                     *(frame for _, kind, frame in found if kind == ANSWERS)])


def overwrite(path, offset, data):
    with open(path, "r+b") as file:
        file.seek(offset)
        file.write(data)


def flip(path, offset):
    overwrite(path, offset, bytes([path.read_bytes()[offset] ^ 0x10]))


class Faults:
    """Builds the mocks, and gives the settings that preload them."""

    def __init__(self, tilestar, *names):
        self.env = {**tilestar.preload("file_faults", *names),
                    "OMPI_MCA_odls_base_sigkill_timeout": "0"}

    def at(self, call, pattern, count=1, rank=0, fate=signal.SIGKILL):
        return {**self.env, "FAULT": f"{int(fate)} {rank} {count} {call} {pattern}"}


def await_freeze(process):
    state = os.waitid(os.P_PID, process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
    assert state.si_code == os.CLD_STOPPED
    return process
