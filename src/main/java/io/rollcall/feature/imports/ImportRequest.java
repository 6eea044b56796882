package io.rollcall.feature.imports;

import io.rollcall.engine.model.EventName;
import io.rollcall.engine.model.Tag;
import io.rollcall.feature.imports.columns.AskedColumns;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.files.times.DateOrder;
import io.rollcall.platform.http.Params;
import io.rollcall.platform.time.Times;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Pattern;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The query parameters of an import. */
public record ImportRequest(
        @RestQuery @Nullable String user,
        @RestQuery @Nullable String time,
        @RestQuery @Nullable String event,
        @RestQuery List<String> tag,
        @RestQuery @Nullable String eventName,
        @RestQuery @Nullable String dateOrder,
        @RestQuery @Nullable String timeZone,
        @RestQuery @Nullable String charset,
        @RestQuery @Nullable String sheet,
        @RestQuery @Nullable String maxBadPercent,
        @RestQuery @Nullable String dryRun) {

    private static final Pattern PERCENT = Pattern.compile("100|\\d{1,2}(?:\\.\\d{1,6})?");

    ImportOptions options() {
        if (event != null && !event.equalsIgnoreCase(AskedColumns.NO_COLUMN) && eventName != null) {
            throw new BadInput("event names a column, and eventName gives all rows one name; pass only one of them");
        }
        if (tag.size() > Tag.MAX_PER_EVENT) {
            throw new BadInput("tag is given %d times; give at most %d".formatted(tag.size(), Tag.MAX_PER_EVENT));
        }
        return new ImportOptions(
                new AskedColumns(
                        user,
                        time,
                        event,
                        eventName != null,
                        tag.stream().filter(column -> !column.isEmpty()).toList()),
                eventName == null ? null : new EventName(eventName),
                dateOrder == null ? null : Params.choice("dateOrder", dateOrder, DateOrder.class),
                timeZone == null ? null : Times.zone("timeZone", timeZone),
                charset == null ? StandardCharsets.UTF_8 : charsetNamed(charset),
                sheet,
                maxBadPercent == null ? BigDecimal.ONE : percent(maxBadPercent),
                Params.bool("dryRun", dryRun));
    }

    private static BigDecimal percent(String text) {
        if (!PERCENT.matcher(text.strip()).matches()) {
            throw new BadInput("maxBadPercent is %s; it must be a number from 0 to 100".formatted(Refusal.quote(text)));
        }
        return new BigDecimal(text.strip());
    }

    private static Charset charsetNamed(String name) {
        try {
            return Charset.forName(name.strip());
        } catch (IllegalArgumentException e) {
            throw new BadInput("charset %s is not known; use one like UTF-8, windows-1252 or GB18030"
                    .formatted(Refusal.quote(name)));
        }
    }
}
