package io.rollcall.engine.sample;

import io.rollcall.platform.redis.Call;
import io.rollcall.platform.redis.Partitions;
import io.rollcall.platform.redis.RedisCalls;
import io.rollcall.platform.redis.Script;
import io.vertx.redis.client.Response;
import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/**
 * The stream in Redis through which instances share the sample. Each entry names the one before it, so a reader can
 * tell when it has missed some, or has read some that Redis then lost. Every method blocks.
 */
@Singleton
final class SampleLog {
    /** A page ends with the entry that takes it past this size. */
    static final int PAGE_BYTES = 256 << 10;

    private static final Script APPEND = new Script("engine/sample/append.lua");
    private static final Script READ = new Script("engine/sample/read.lua");

    @SuppressWarnings("ArrayRecordComponent")
    record Entry(LogPosition id, LogPosition after, byte[] changes) {}

    /**
     * Some entries, and where the log ends.
     *
     * @param grown the bytes written since the log was last rewritten
     * @param ofVersion1 whether it is still the log of version 1, which the next append takes over
     */
    record Page(LogPosition last, long grown, boolean ofVersion1, List<Entry> entries) {
        /** The place from which these entries go on. */
        LogPosition after() {
            return entries.isEmpty() ? last : entries.get(0).after();
        }
    }

    private final RedisCalls calls;
    private final String name;

    @Inject
    SampleLog(RedisCalls calls) {
        this(calls, "sample");
    }

    SampleLog(RedisCalls calls, String name) {
        this.calls = calls;
        this.name = Partitions.prefix(Partitions.HOME) + name;
    }

    Page read(LogPosition after) {
        Response reply = calls.await(call(READ, after).arg(PAGE_BYTES));
        List<Entry> entries = reply.stream()
                .skip(3)
                .map(entry -> new Entry(
                        cursor(entry.get(0)), cursor(entry.get(1)), entry.get(2).toBytes()))
                .toList();
        return new Page(
                cursor(reply.get(0)), reply.get(1).toLong(), reply.get(2).toInteger() == 1, entries);
    }

    /** The new entry's id, or nothing if the log does not end where the writer thinks. The same holds below. */
    Optional<LogPosition> append(LogPosition after, byte[] changes) {
        return append(after, changes, false, "");
    }

    /** Adds an empty entry after which the whole sample will be written again. */
    Optional<LogPosition> beginRewrite(LogPosition after) {
        return append(after, new byte[0], true, "");
    }

    /** Adds an empty entry, and drops those before a rewrite. */
    Optional<LogPosition> trim(LogPosition after, LogPosition rewrite) {
        return append(after, new byte[0], false, rewrite.id());
    }

    void awaitReplica() {
        calls.awaitReplica(Partitions.HOME);
    }

    private Optional<LogPosition> append(LogPosition after, byte[] changes, boolean rewriting, String trimTo) {
        Call call = call(APPEND, after).arg(changes).arg(rewriting ? 1 : 0).arg(trimTo);
        return Optional.ofNullable(calls.await(call)).map(SampleLog::cursor);
    }

    private Call call(Script script, LogPosition after) {
        return script.on(Partitions.HOME)
                .args(List.of(name + "-2", name + "-2:head", name + "-1", name + "-1:head"))
                .arg(after.id())
                .bulk();
    }

    private static LogPosition cursor(Response id) {
        return LogPosition.parse(id.toString());
    }
}
