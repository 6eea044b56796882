package io.rollcall.feature.imports.columns;

import static io.rollcall.platform.errors.Refusal.quote;

import io.rollcall.engine.traits.TraitChange;
import io.rollcall.platform.app.NoUser;
import io.rollcall.platform.errors.Ask;
import io.rollcall.platform.errors.BadInput;
import io.rollcall.platform.files.table.ColumnNames;
import io.rollcall.platform.files.table.ImportWarnings;
import io.rollcall.platform.files.table.InputTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a table of users' traits.
 *
 * @param traits by the traits' names; if the request names none, all that may be traits
 */
public record TraitColumns(int user, Map<String, Integer> traits) {
    private static final int MAX_CANDIDATES = 1000;

    /** Refuses unless it is clear which column holds the users. */
    public static TraitColumns of(
            InputTable table, @Nullable String user, List<String> asked, NoUser noUser, ImportWarnings warnings) {
        ColumnFinder finder = new ColumnFinder(table);
        List<String> all = table.indexes().mapToObj(table::reference).toList();
        if (!table.named()) {
            throw new BadInput(
                    "the file has no header; put the user's column and each trait's name in its first row, like user,plan");
        }
        int users = user == null ? userColumn(table, noUser, warnings) : finder.indexOf(user);
        if (users == InputTable.NO_COLUMN) {
            throw new Ask("user", all)
                    .refusal("%s; choose with user=NAME among %s"
                            .formatted(
                                    user == null
                                            ? "it is not clear which column holds the users"
                                            : "the file has no column " + quote(user),
                                    Ask.listed(all)));
        }
        Map<String, Integer> traits = new LinkedHashMap<>();
        for (String name : asked) {
            int column = finder.indexOf(name);
            if (column != InputTable.NO_COLUMN) {
                traits.put(
                        TraitChange.checkedName(
                                ColumnFinder.isPosition(name) ? table.columns().get(column) : name),
                        column);
            } else if (!table.records().isSparse()) {
                throw new Ask("trait", all)
                        .refusal("the file has no column %s; choose with trait=NAME among %s"
                                .formatted(quote(name), Ask.listed(all)));
            }
        }
        if (asked.isEmpty()) {
            if (all.size() > MAX_CANDIDATES) {
                throw new Ask("trait", all)
                        .refusal("the file has over %d columns; choose the traits with trait=NAME"
                                .formatted(MAX_CANDIDATES));
            }
            table.indexes()
                    .filter(column ->
                            column != users && !table.columns().get(column).isEmpty())
                    .forEach(column -> traits.putIfAbsent(table.columns().get(column), column));
        }
        return new TraitColumns(users, traits);
    }

    /** Whether a column of this name holds ids. */
    public static boolean namesIds(String column) {
        String plain = ColumnNames.plainEnd(column);
        return Stream.of(ColumnNames.USER_RANKS.get(0), ColumnNames.ROW_OR_USER, ColumnNames.ANONYMOUS)
                .anyMatch(names -> names.contains(plain));
    }

    /** In such a table {@code id} is likely the user's, so only the surest names come before it. */
    private static int userColumn(InputTable table, NoUser noUser, ImportWarnings warnings) {
        UserColumn usual = new UserColumn(table, noUser, InputTable.NO_COLUMN);
        List<Integer> claimants = new ArrayList<>();
        if (usual.likeliest() != InputTable.NO_COLUMN) {
            claimants.addAll(usual.claimants(Set.of(), warnings));
        }
        if (ColumnNames.find(table.columns(), ColumnNames.USER_RANKS.get(0))
                .findAny()
                .isEmpty()) {
            ColumnNames.find(table.columns(), ColumnNames.ROW_OR_USER).forEach(claimants::add);
        }
        return claimants.size() == 1 ? claimants.get(0) : InputTable.NO_COLUMN;
    }
}
