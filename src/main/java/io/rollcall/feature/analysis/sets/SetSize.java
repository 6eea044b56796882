package io.rollcall.feature.analysis.sets;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/** How many users a set expression holds, and which names in its audiences the app has never seen. */
public record SetSize(
        long count,
        boolean exact,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings) {}
