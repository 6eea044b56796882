package io.rollcall.feature.imports.traits;

import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How to read a file of traits.
 *
 * @param traits the columns to take; with none, all that have few values
 * @param cut whether the body is only the start of a file, and so may end anywhere
 */
public record TraitOptions(
        @Nullable String user,
        List<String> traits,
        Charset charset,
        @Nullable String sheet,
        BigDecimal maxBadPercent,
        boolean dryRun,
        boolean cut) {}
