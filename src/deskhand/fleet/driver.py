"""A process that is the Ray driver of one `Cluster`, and ends when its standard input does.

Ray joins one cluster a process, takes its settings from the environment, and cannot be
interrupted while it joins. Requests and replies are pickles, on standard input and output.
"""

import logging
import os
import pickle
import sys
import threading
from typing import Any


class _Desk:
    """Ray sends this class by value, so it runs on a node that lacks deskhand, and can say so."""

    def take(self, work: bytes) -> str | None:
        try:
            self._work = pickle.loads(work)
        except Exception as error:
            import socket

            return f"{socket.gethostname()}: {type(error).__name__}: {error}"
        return None

    def run(self) -> bytes:
        from ray import cloudpickle

        # Ray would wrap an exception in a class of its own making.
        try:
            return bytes(cloudpickle.dumps((self._work(), None)))
        except Exception as error:
            return bytes(cloudpickle.dumps((None, error)))


def main() -> None:
    replies, lock = os.fdopen(os.dup(1), "wb"), threading.Lock()
    os.dup2(2, 1)

    def reply(number: int, value: object = None, failure: str | None = None) -> None:
        with lock:
            pickle.dump((number, value, failure), replies)
            replies.flush()

    def answer(number: int, call: Any, *arguments: object) -> None:
        try:
            reply(number, call(*arguments))
        except Exception as error:
            reply(number, failure=str(error)[-1500:] or type(error).__name__)

    def join(address: str, script: str, path: list[str]) -> None:
        # By these Ray lets workers import the modules that lie beside the user's script.
        sys.argv[0], sys.path[:] = script, path
        ray.init(address, log_to_driver=False, logging_level=logging.ERROR)

    def call(desk: Any, method: str, *arguments: object) -> object:
        return ray.get(getattr(desk, method).remote(*arguments))

    import ray

    actor = ray.remote(num_cpus=1, max_restarts=0, max_task_retries=0)(_Desk)
    desks: dict[int, Any] = {}
    try:
        while True:
            number, verb, *arguments = pickle.load(sys.stdin.buffer)
            if verb == "hello":
                reply(number)
                continue
            if verb == "drop":
                ray.kill(desks.pop(number))
                continue
            if verb == "take":
                desks[number] = actor.remote()
            task = (join,) if verb == "join" else (call, desks[number], verb)
            threading.Thread(target=answer, args=(number, *task, *arguments), daemon=True).start()
    finally:
        # Ray's own ending waits for a cluster that may be gone. It ends a dead driver's actors.
        os._exit(0)


if __name__ == "__main__":
    main()
