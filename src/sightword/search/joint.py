"""One running search for the sentences of many threads, such as a server's requests.

A step costs much the same for one sentence as for several. Here each caller's sentences join a batch at its next
step and leave it when they end, so nobody waits for another's long text or second try.
"""

import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future

from sightword.runtime.workers import MOST_WORKERS, use_threads
from sightword.search.backlog import Backlog, Job

# Steps stay short. A batch of so many sentences takes only those of callers who have none in progress,
MOST_SENTENCES = 16
# and encodes about so many tokens between two steps.
MOST_NEW_TOKENS = 96

# Runs one worker's batch, for as long as the backlog gives it work.
Work = Callable[[Backlog], None]

_own = threading.local()


def joined_searches() -> "JointSearches | None":
    """Those that this thread has joined."""
    return getattr(_own, "searches", None)


class JointSearches:
    """Workers are threads that share `cores`. They start when there are sentences, and end when there are none."""

    def __init__(self, cores: int) -> None:
        self.cores, self.lock = cores, threading.Lock()
        self.queues: dict[Hashable, _Queue] = {}

    def join(self) -> None:
        """From now on the calling thread's searches are run here."""
        _own.searches = self

    def search(self, kind: Hashable, jobs: Sequence[Job], work: Work) -> None:
        """Returns when the jobs have ended. Those of one `kind` can share a batch, and so any caller's `work`."""
        if not jobs:
            return
        call = _Call(jobs)
        with self.lock:
            queue = self.queues.setdefault(kind, _Queue())
            queue.calls.append(call)
            for _ in range(min(len(jobs), min(self.cores, MOST_WORKERS) - queue.workers)):
                threading.Thread(target=_Worker(self, kind).run, args=(work,), daemon=True).start()
                queue.workers += 1
        call.ended.result()


class _Call:
    def __init__(self, jobs: Sequence[Job]) -> None:
        self.waiting = sorted(jobs, key=lambda job: len(job.source))  # The longest is taken first.
        self.in_progress = 0
        self.ended: Future[None] = Future()


class _Queue:
    def __init__(self) -> None:
        self.calls: list[_Call] = []
        self.workers = 0


class _Worker(Backlog):
    """One worker's view of its queue."""

    def __init__(self, searches: JointSearches, kind: Hashable) -> None:
        super().__init__(())
        self._searches, self._kind, self._queue = searches, kind, searches.queues[kind]
        self._in_progress: list[tuple[Job, _Call]] = []
        self._threads, self._has_left = 0, False

    def run(self, work: Work) -> None:
        while not self._has_left:
            try:
                work(self)
            except Exception as error:
                self._fail(error)

    def take(self, room: int) -> list[Job]:
        with self._searches.lock:
            self._hand_back_ended()
            taken = self._next_jobs(room)
            threads = max(1, self._searches.cores // sum(queue.workers for queue in self._searches.queues.values()))
            if not self._in_progress:
                self._leave()
        if self._in_progress and threads != self._threads:
            use_threads(threads)
            self._threads = threads
        return taken

    def _hand_back_ended(self) -> None:
        for job, call in self._in_progress:
            call.in_progress -= not job.frontier.branches
            if not (call.in_progress or call.waiting or call.ended.done()):
                call.ended.set_result(None)
        self._in_progress = [(job, call) for job, call in self._in_progress if job.frontier.branches]

    def _next_jobs(self, room: int) -> list[Job]:
        """The caller with the fewest sentences in progress goes first."""
        taken: list[Job] = []
        queue, tokens = self._queue, 0
        while queue.calls and room > 0 and tokens < MOST_NEW_TOKENS:
            call = min(queue.calls, key=lambda each: each.in_progress)
            if call.in_progress and len(self._in_progress) >= MOST_SENTENCES:
                break
            taken.append(job := call.waiting.pop())
            self._in_progress.append((job, call))
            call.in_progress, room, tokens = call.in_progress + 1, room - job.size, tokens + len(job.source)
            if not call.waiting:
                queue.calls.remove(call)
        return taken

    def _fail(self, error: Exception) -> None:
        """The batch's callers get the error. If it has none, the worker could not even start, and all of them do."""
        with self._searches.lock:
            for call in {call for _, call in self._in_progress} or set(self._queue.calls):
                if not call.ended.done():
                    call.ended.set_exception(error)
            self._queue.calls = [call for call in self._queue.calls if not call.ended.done()]
            self._in_progress = []
            if not self._queue.calls:
                self._leave()

    def _leave(self) -> None:
        self._has_left = True
        self._queue.workers -= 1
        if not self._queue.workers:
            del self._searches.queues[self._kind]
