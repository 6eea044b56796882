package io.rollcall.engine.write;

import io.smallrye.mutiny.infrastructure.Infrastructure;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/**
 * One stage of a pipeline: it runs one thread's tasks in their order, on another thread. After a task has failed it runs no
 * more, and a later call throws that failure.
 */
final class Stage {
    /** Whoever gives more tasks than this waits, which bounds the memory that they hold. */
    private static final int MAX_WAITING = 8;

    private final Queue<CompletableFuture<Void>> waiting = new ArrayDeque<>();
    private CompletableFuture<Void> last = CompletableFuture.completedFuture(null);

    void run(Runnable task) {
        if (waiting.size() == MAX_WAITING) {
            await(waiting.remove());
        }
        last = last.thenRunAsync(task, Infrastructure.getDefaultWorkerPool());
        waiting.add(last);
    }

    /** Blocks until every task has run. */
    void drain() {
        await(last);
        waiting.clear();
    }

    /** The same, whatever becomes of them. */
    void drainQuietly() {
        last.exceptionally(failure -> null).join();
    }

    /** An interrupt must not end the wait, since a task would then go on writing after its import was undone. */
    private static void await(CompletableFuture<Void> task) {
        try {
            task.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
