package io.rollcall.feature.analysis.funnel;

import com.fasterxml.jackson.annotation.JsonFormat;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A funnel as it is sent. {@code event}, {@code tag}, {@code flag}, {@code trait}, {@code audience} and {@code exclude} may be in the URL instead. */
@RegisterForReflection
@Schema(name = "FunnelQuestion", examples = """
        {"steps": [{}, {}], "from": "-30d", "withinDays": 7, "sameDay": false}""")
public record FunnelBody(
        @Schema(required = true) @Nullable List<Step> steps,
        @Schema(required = true) @Nullable String from,
        @Nullable String to,
        @Nullable Integer withinDays,
        @Nullable String within,
        @Nullable Boolean sameDay,
        @Nullable String by,
        @Nullable String period,

        @JsonFormat(with = JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY) @Nullable
        List<String> event,

        @JsonFormat(with = JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY) @Nullable
        List<String> tag,

        @Nullable String flag,

        @JsonFormat(with = JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY) @Nullable
        List<String> trait,

        @Nullable String audience,
        @Nullable String exclude) {
    @Schema(name = "FunnelStep")
    public record Step(
            @JsonFormat(with = JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY) @Nullable
            List<String> event,

            @JsonFormat(with = JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY) @Nullable
            List<String> tag) {}
}
