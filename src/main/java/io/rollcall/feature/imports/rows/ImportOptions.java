package io.rollcall.feature.imports.rows;

import io.rollcall.engine.model.EventName;
import io.rollcall.feature.imports.columns.AskedColumns;
import io.rollcall.platform.files.numbers.DecimalMark;
import io.rollcall.platform.files.times.DateOrder;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * How to read a file. What is null is found unaided.
 *
 * @param name the file's, for the list of imports
 * @param cut whether the body is only the start of a file, and so may end anywhere
 */
public record ImportOptions(
        AskedColumns columns,
        @Nullable EventName eventName,
        @Nullable DateOrder dateOrder,
        @Nullable DecimalMark decimal,
        @Nullable ZoneId timeZone,
        Charset charset,
        @Nullable String sheet,
        BigDecimal maxBadPercent,
        @Nullable String name,
        boolean dryRun,
        boolean cut) {}
