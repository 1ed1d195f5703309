"""Waiting with a time limit."""

import asyncio

import pytest

from deskhand.backends.seam.waiting import in_time


def test_a_cancellation_that_comes_with_the_result_is_not_lost():
    async def cancel_at_the_result():
        answer = asyncio.get_running_loop().create_future()
        waiting = asyncio.create_task(in_time(answer, 60))
        await asyncio.sleep(0)
        answer.set_result(1)
        waiting.cancel()
        await waiting

    with pytest.raises(asyncio.CancelledError):
        asyncio.run(cancel_at_the_result())
