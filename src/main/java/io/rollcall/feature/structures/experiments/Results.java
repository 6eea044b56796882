package io.rollcall.feature.structures.experiments;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.rollcall.engine.query.kept.Revenue;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Who of each arm converted on some days, once enrolled.
 *
 * @param by the same for each group of the arms' users
 * @param sampleRatioPValue how likely sizes so far from the weights are by chance
 */
@Schema(name = "ExperimentResults")
record Results(
        Map<String, Arm> arms,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Map<String, Group> by,
        String control,
        @Nullable Double sampleRatioPValue,
        LocalDate from,
        LocalDate to,
        boolean partial,
        boolean exact,
        List<String> warnings) {
    /** An arm with no users has no rate. {@code low} and {@code high} are the rate's 95% interval. */
    record Rate(
            long users,
            long converted,
            @Nullable Double rate,
            @Nullable Double low,
            @Nullable Double high,
            @Nullable Double pValue) {}

    @Schema(name = "ArmResult")
    record Arm(
            @JsonUnwrapped Rate conversions, @JsonUnwrapped Revenue revenue) {}

    @Schema(name = "ExperimentGroup")
    record Group(Map<String, Arm> arms, @Nullable Double sampleRatioPValue) {}
}
