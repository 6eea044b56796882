package io.rollcall.platform.redis;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import org.jspecify.annotations.Nullable;

/** Waits for a master's replica to catch up. All who ask while one {@code WAIT} is under way share the next. */
final class ReplicaWaits {
    private static final long MAX_MILLIS = 1000;

    /** A write that Redis takes at {@code maxmemory} too, where deleting something is the cure. */
    private static final String MARKER = "#!lua flags=allow-oom\nreturn redis.call('INCR', KEYS[1])";

    private final Node node;
    private final long millis;
    private @Nullable Promise<Void> next;
    private int partition;
    private boolean underWay;

    ReplicaWaits(Node node, long deadlineMillis) {
        this.node = node;
        // A connection that is silent for the whole deadline has its master taken for dead.
        millis = Math.max(1, Math.min(MAX_MILLIS, deadlineMillis * 2 / 3));
    }

    /** Takes one of the master's partitions. The latest is used, since an earlier one may have moved away. */
    synchronized Future<Void> next(int partition) {
        this.partition = partition;
        Promise<Void> joined = next == null ? Promise.promise() : next;
        next = joined;
        if (!underWay) {
            start();
        }
        return joined.future();
    }

    private synchronized void start() {
        Promise<Void> waiters = next;
        next = null;
        underWay = waiters != null;
        if (waiters == null) {
            return;
        }
        // WAIT covers the writes of its own connection and all before them, so that connection needs a fresh write.
        Request marker = Request.cmd(Command.EVAL).arg(MARKER).arg(1).arg(Partitions.prefix(partition) + "waits");
        Request wait = Request.cmd(Command.WAIT).arg(1).arg(millis);
        node.with(Traffic.WAITING, link -> link.send(marker, wait)).onComplete(reply -> {
            start();
            if (reply.succeeded() && reply.result().toInteger() > 0) {
                waiters.complete();
            } else {
                String cause = reply.failed() ? ": " + RedisDown.reasonOf(reply.cause()) : "";
                waiters.fail(new RedisDown("no replica of " + node.address() + " confirmed the write" + cause));
            }
        });
    }
}
