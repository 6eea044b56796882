package io.rollcall.feature.imports;

import io.rollcall.engine.model.EventName;
import io.rollcall.feature.imports.columns.AskedColumns;
import io.rollcall.platform.files.times.DateOrder;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** How to read a file. What is null is found unaided. */
record ImportOptions(
        AskedColumns columns,
        @Nullable EventName eventName,
        @Nullable DateOrder dateOrder,
        @Nullable ZoneId timeZone,
        Charset charset,
        @Nullable String sheet,
        BigDecimal maxBadPercent,
        boolean dryRun) {}
