package io.rollcall.feature.imports;

import io.rollcall.engine.model.EventName;
import io.rollcall.engine.model.Tag;
import io.rollcall.feature.imports.columns.AskedColumns;
import io.rollcall.feature.imports.rows.ImportOptions;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.errors.Text;
import io.rollcall.platform.files.numbers.DecimalMark;
import io.rollcall.platform.files.times.DateOrder;
import io.rollcall.platform.http.Params;
import io.rollcall.platform.time.Times;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import org.eclipse.microprofile.openapi.annotations.parameters.Parameter;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The query parameters of an import. */
public record ImportRequest(
        @RestQuery @Nullable String user,

        @Parameter(description = "The column of visitors' anonymous ids, or none.") @RestQuery @Nullable
        String anonymous,

        @RestQuery @Nullable String time,
        @RestQuery @Nullable String event,
        @RestQuery List<String> tag,
        @RestQuery @Nullable String eventName,

        @Parameter(description = "The column of events' ids, or none.") @RestQuery @Nullable
        String id,

        @Parameter(description = "The column of amounts, or several to multiply as in Quantity*UnitPrice, or none.")
        @RestQuery
        @Nullable
        String amount,

        @Parameter(description = "The column of currency codes, or one code for all rows, or none.")
        @RestQuery
        @Nullable
        String currency,

        @Parameter(description = "point or comma, where the amounts leave that open.") @RestQuery @Nullable
        String decimal,

        @RestQuery @Nullable String dateOrder,
        @RestQuery @Nullable String timeZone,
        @RestQuery @Nullable String charset,
        @RestQuery @Nullable String sheet,
        @RestQuery @Nullable String maxBadPercent,

        @Parameter(description = "The file's name, for the list of imports.") @RestQuery @Nullable
        String name,

        @RestQuery @Nullable String dryRun,

        @Parameter(description = "With dryRun, true says that the body is only the start of a file.")
        @RestQuery
        @Nullable
        String cut) {
    private static final int MAX_NAME_BYTES = 1_024;

    private static final Pattern PERCENT = Pattern.compile("100|\\d{1,2}(?:\\.\\d{1,6})?");

    ImportOptions options() {
        if (event != null && !event.equalsIgnoreCase(AskedColumns.NONE) && eventName != null) {
            throw new BadInput("event names a column, and eventName gives all rows one name; pass only one of them");
        }
        if (tag.size() > Tag.MAX_PER_EVENT) {
            throw new BadInput("tag is given %d times; give at most %d".formatted(tag.size(), Tag.MAX_PER_EVENT));
        }
        return new ImportOptions(
                new AskedColumns(
                        user,
                        anonymous,
                        time,
                        event,
                        eventName != null,
                        tag.stream().filter(column -> !column.isEmpty()).toList(),
                        id,
                        amount,
                        currency),
                eventName == null ? null : new EventName(eventName),
                dateOrder == null ? null : Params.choice("dateOrder", dateOrder, DateOrder.class),
                decimal == null ? null : Params.choice("decimal", decimal, DecimalMark.class),
                timeZone == null ? null : Times.zone("timeZone", timeZone),
                charsetNamed(charset),
                sheet,
                percent(maxBadPercent),
                name == null ? null : Text.bounded("name", name, MAX_NAME_BYTES),
                Params.bool("dryRun", dryRun),
                isCut(cut, dryRun));
    }

    static boolean isCut(@Nullable String cut, @Nullable String dryRun) {
        if (Params.bool("cut", cut) && !Params.bool("dryRun", dryRun)) {
            throw new BadInput("cut is for a preview of a file's start; pass dryRun=true too, or send the whole file");
        }
        return Params.bool("cut", cut);
    }

    static BigDecimal percent(@Nullable String text) {
        if (text == null) {
            return BigDecimal.ONE;
        }
        if (!PERCENT.matcher(text.strip()).matches()) {
            throw new BadInput("maxBadPercent is %s; it must be a number from 0 to 100".formatted(Refusal.quote(text)));
        }
        return new BigDecimal(text.strip());
    }

    static Charset charsetNamed(@Nullable String name) {
        if (name == null) {
            return StandardCharsets.UTF_8;
        }
        try {
            return Charset.forName(name.strip());
        } catch (IllegalArgumentException e) {
            throw new BadInput("charset %s is not known; use one like UTF-8, windows-1252 or GB18030"
                    .formatted(Refusal.quote(name)));
        }
    }
}
