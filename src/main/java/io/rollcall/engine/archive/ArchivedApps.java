package io.rollcall.engine.archive;

import io.rollcall.engine.archive.files.Archive;
import io.rollcall.platform.app.App;
import io.rollcall.platform.app.AppDeleted;
import io.rollcall.platform.redis.RedisCalls;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Objects;

/** An app's part of the archive as a whole. */
@Singleton
public record ArchivedApps(Archive archive, RedisCalls calls) {
    /** The size of an app's files, those of version 1 included. Only Redis is asked. Blocks. */
    public long bytes(App app) {
        return calls.awaitEverywhere(
                        Command.MGET, p -> List.of(app.key(p, "archive", "size"), app.key(p, "archive", "bytes")))
                .flatMap(Response::stream)
                .filter(Objects::nonNull)
                .mapToLong(Response::toLong)
                .sum();
    }

    /** If this fails, the purge that fired the event is run again. */
    void deleted(@Observes AppDeleted event) {
        if (archive.configured()) {
            archive.deleteUnder(event.app().incarnation());
        }
    }
}
