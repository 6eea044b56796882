package io.rollcall.feature.imports.history;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.rollcall.platform.time.Days;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One import, as it is listed.
 *
 * @param name its file's, if the sender gave one
 * @param rows those read so far
 * @param accepted those of them that count. Those of one that failed have been taken out again
 * @param detail why it failed
 * @param reach the days that may hold its rows
 */
@RegisterForReflection
public record ImportEntry(
        String id,
        @Nullable String name,
        ImportState state,
        long rows,
        long accepted,
        @Nullable LocalDate firstDay,
        @Nullable LocalDate lastDay,
        Instant startedAt,
        @Nullable String detail,
        @JsonIgnore Days reach) {

    @RegisterForReflection
    public enum ImportState {
        @JsonProperty("running")
        RUNNING,
        @JsonProperty("done")
        DONE,
        @JsonProperty("failed")
        FAILED,
        @JsonProperty("undone")
        UNDONE;

        String text() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
