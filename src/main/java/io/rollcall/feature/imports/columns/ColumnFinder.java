package io.rollcall.feature.imports.columns;

import static io.rollcall.platform.files.table.InputTable.NO_COLUMN;

import io.rollcall.platform.errors.Ask;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.files.table.Cells;
import io.rollcall.platform.files.table.Charsets;
import io.rollcall.platform.files.table.ColumnNames;
import io.rollcall.platform.files.table.InputTable;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the columns that a request names, and gathers what the sender must be asked, so that one refusal says it all. */
final class ColumnFinder {
    private static final Predicate<String> POSITION =
            Pattern.compile("[1-9][0-9]{0,4}").asMatchPredicate();

    private final InputTable table;
    private final List<String> names;
    private final List<String> problems = new ArrayList<>();
    private final List<Ask> asks = new ArrayList<>();
    private boolean mustRefuseNow;

    ColumnFinder(InputTable table) {
        this.table = table;
        this.names = table.columns();
    }

    static boolean isPosition(String column) {
        return POSITION.test(column);
    }

    /** The column that is asked for, or none, or else the usual one. */
    int optional(String parameter, @Nullable String asked, IntSupplier usual) {
        if (asked == null) {
            return usual.getAsInt();
        }
        return meansNone(asked) ? NO_COLUMN : named(parameter, asked);
    }

    boolean meansNone(@Nullable String asked) {
        return asked != null && asked.equalsIgnoreCase(AskedColumns.NONE) && indexOf(asked) == NO_COLUMN;
    }

    /** Where records name their own fields, a later one may still have it. */
    int named(String parameter, String column) {
        int index = indexOf(column);
        if (index == NO_COLUMN) {
            note(
                    parameter,
                    all(),
                    "%s=%s is not a column's name or number".formatted(parameter, Refusal.quote(column)));
            mustRefuseNow |= parameter.equals("time") || !table.records().isSparse();
        }
        return index;
    }

    int indexOf(String column) {
        if (names.contains(column)) {
            return names.indexOf(column);
        }
        if (isPosition(column) && Integer.parseInt(column) <= names.size()) {
            return Integer.parseInt(column) - 1;
        }
        String plain = ColumnNames.plain(column);
        return plain.isEmpty() ? NO_COLUMN : usual(List.of(plain));
    }

    /** The best column with one of these names, which are as {@link ColumnNames#plain} spells them. */
    int usual(List<String> plainNames) {
        return ColumnNames.find(names, plainNames).findFirst().orElse(NO_COLUMN);
    }

    /** How to ask another table for the column that was asked of this one, since a number may mean another there. */
    @Nullable
    String byName(@Nullable String asked, int column) {
        return asked == null || column == NO_COLUMN ? asked : table.reference(column);
    }

    void ask(String parameter, List<String> choices, String problem) {
        note(parameter, choices, problem);
        mustRefuseNow = true;
    }

    boolean mustRefuseNow() {
        return mustRefuseNow;
    }

    boolean hasProblems() {
        return !problems.isEmpty();
    }

    BadInput refusal(Charset charset) {
        if (names.stream().anyMatch(Cells::isNotText)) {
            return Charsets.refusal("the header", charset);
        }
        if (!table.named() && table.sample().size() == 1) {
            problems.add("the file is one line; " + InputTable.JOINED_LINES);
        }
        String detail = "%s. The columns are %s".formatted(String.join(". Also, ", problems), Ask.listed(names));
        return new BadInput(detail, Map.of(Ask.MEMBER, asks));
    }

    List<String> all() {
        return table.indexes().mapToObj(table::reference).toList();
    }

    private void note(String parameter, List<String> choices, String problem) {
        asks.add(new Ask(parameter, choices));
        problems.add(problem);
    }
}
