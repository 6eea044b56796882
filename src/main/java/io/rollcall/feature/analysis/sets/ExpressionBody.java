package io.rollcall.feature.analysis.sets;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.JsonNode;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A set expression as it is sent. */
@RegisterForReflection
@Schema(
        name = "SetExpression",
        description = "A set of users. Each object has exactly one of these fields.",
        examples = """
            {"minus": [{"active": {"from": "2026-11-01", "to": "2026-11-30"}}, {"active": {"from": "2026-12-01"}}]}""")
public record ExpressionBody(
        @Nullable Active active,
        @Nullable String flag,

        @Schema(description = "For each trait, a value or an array of them.") @Nullable
        Map<String, JsonNode> trait,

        @Nullable Field field,
        @Nullable Boolean online,
        @Nullable Boolean anonymous,
        @Nullable String list,
        @Nullable Arm arm,
        @Nullable FirstSeen firstSeen,
        @Nullable Streak streak,
        @Nullable List<String> users,
        @Nullable String audience,
        @Nullable List<ExpressionBody> and,
        @Nullable List<ExpressionBody> or,
        @Nullable List<ExpressionBody> xor,
        @Nullable List<ExpressionBody> minus,
        @Nullable ExpressionBody not) {

    @Schema(name = "ActiveSet")
    public record Active(
            @Nullable String from,
            @Nullable String to,

            @JsonFormat(with = JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY) @Nullable
            List<String> event,

            @JsonFormat(with = JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY) @Nullable
            List<String> tag,

            @Nullable String minDays,
            @Nullable Integer lastDays,
            @Nullable Integer inAnyDays,
            @Nullable Integer minTimes,
            @Nullable BigDecimal minAmount) {}

    @Schema(name = "FirstSeenSet")
    public record FirstSeen(
            @Nullable String from,
            @Nullable String to,
            @Nullable Integer lastDays,

            @JsonFormat(with = JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY) @Nullable
            List<String> event,

            @JsonFormat(with = JsonFormat.Feature.ACCEPT_SINGLE_VALUE_AS_ARRAY) @Nullable
            List<String> tag) {}

    @Schema(name = "StreakSet")
    public record Streak(
            @Schema(required = true) @Nullable Integer min,
            @Nullable String timeZone) {}

    @Schema(name = "FieldSet")
    public record Field(
            @Schema(required = true) @Nullable String name,
            @Nullable Long min,
            @Nullable Long max) {}

    @Schema(name = "ArmSet")
    public record Arm(@Nullable String experiment, @Nullable String name) {}
}
