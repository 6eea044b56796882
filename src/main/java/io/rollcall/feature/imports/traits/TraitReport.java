package io.rollcall.feature.imports.traits;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.rollcall.platform.errors.Rejections;
import java.util.List;

/** What became of a file of traits. Only a dry run has {@code columns}, {@code roles} and {@code sample}. */
public record TraitReport(
        long rows,
        long accepted,
        long skipped,
        long rejected,
        List<Rejections.Line> errors,
        List<String> warnings,
        ChosenColumns chosen,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> columns,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> roles,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<List<String>> sample) {
    public record ChosenColumns(String user, List<String> traits) {}
}
