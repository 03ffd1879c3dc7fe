"""Python objects over a socket, between a batch, its keepers and their cases."""

import pickle
import socket
from typing import Any

SIZE_BYTES = 4


def send(peer: socket.socket, value: object) -> None:
    data = pickle.dumps(value)
    peer.sendall(len(data).to_bytes(SIZE_BYTES, "little") + data, socket.MSG_NOSIGNAL)


def receive(peer: socket.socket) -> Any:
    """Raises `EOFError` if the peer has gone."""
    return pickle.loads(_exactly(peer, int.from_bytes(_exactly(peer, SIZE_BYTES), "little")))


def _exactly(peer: socket.socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (part := peer.recv(size - len(data))):
            raise EOFError
        data += part
    return data
