package io.rollcall.feature.imports.columns;

import io.rollcall.feature.imports.exports.Export;
import io.rollcall.platform.files.table.ColumnNames;
import io.rollcall.platform.files.table.Hints;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a request names, by name or by number from 1. What is null is found unaided.
 *
 * @param oneEventName whether the request gives all rows one event name, so that no column does
 * @param amount a column, or several with a {@code *} between them
 * @param currency a column, or one code for all rows
 */
public record AskedColumns(
        @Nullable String user,
        @Nullable String anonymous,
        @Nullable String time,
        @Nullable String event,
        boolean oneEventName,
        List<String> tags,
        @Nullable String id,
        @Nullable String amount,
        @Nullable String currency) {
    /** As any but {@code user} and {@code time}, this reads no column, unless one has that name. */
    public static final String NONE = "none";

    /** What the reader of a file's format needs to know of these, and of the columns that are found unaided. */
    public Hints hints(List<String> earlierColumns, @Nullable String amountFrom) {
        Set<String> asked = Stream.concat(
                        Stream.of(user, anonymous, event, id, amount, currency, amountFrom), tags.stream())
                .filter(Objects::nonNull)
                .flatMap(text -> Stream.concat(Stream.of(text), Stream.of(text.split("[:*]", -1))))
                .map(ColumnNames::plain)
                .collect(Collectors.toSet());
        Set<String> usual = Stream.of(
                        ColumnNames.USER, ColumnNames.ANONYMOUS, ColumnNames.EVENT, ValueColumns.NAMES, Export.FIELDS)
                .flatMap(Collection::stream)
                .collect(Collectors.toSet());
        return new Hints(user, time, earlierColumns, field -> {
            String end = ColumnNames.plainEnd(field);
            boolean shallow = field.indexOf('.') == field.lastIndexOf('.');
            return asked.contains(ColumnNames.plain(field)) || asked.contains(end) || (shallow && usual.contains(end));
        });
    }
}
