package io.rollcall.engine.query.kept;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.rollcall.engine.model.Split;
import java.math.BigDecimal;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The amounts of some events, as callers get them.
 *
 * @param amount null if they are in several currencies
 * @param currency that of all of them, if they have one
 * @param byCurrency each sum, if there are several
 */
@RegisterForReflection
public record Revenue(
        @JsonInclude @Nullable BigDecimal amount,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String currency,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Map<String, BigDecimal> byCurrency) {
    public static final Revenue NOTHING = new Revenue(BigDecimal.ZERO, null, null);

    /** The part of it that is in one currency, or in {@code (none)}. */
    public BigDecimal in(String wanted) {
        if (byCurrency != null) {
            return byCurrency.getOrDefault(wanted, BigDecimal.ZERO);
        }
        return amount != null && wanted.equals(Objects.requireNonNullElse(currency, Split.NO_VALUE))
                ? amount
                : BigDecimal.ZERO;
    }
}
