package io.rollcall.feature.imports.columns;

import static io.rollcall.platform.files.table.InputTable.NO_COLUMN;

import io.rollcall.platform.app.NoUser;
import io.rollcall.platform.errors.Refusal;
import io.rollcall.platform.files.table.ColumnNames;
import io.rollcall.platform.files.table.ImportWarnings;
import io.rollcall.platform.files.table.InputTable;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the user's column by the names of the columns and by their first cells, or finds that the sender must say. */
final class UserColumn {
    /** With this many rows and no id twice, an id is taken for the row's own, in whatever order they come. */
    private static final int ENOUGH_ROWS = 20;

    private static final Predicate<String> NUMBER = Pattern.compile("\\d{1,18}").asMatchPredicate();

    /** Words in the name of a column that may tell people apart, best first. */
    private static final List<String> HINTS =
            ColumnNames.words("user customer buyer member player person visitor client account device cookie session");

    private final InputTable table;
    private final List<String> names;
    private final NoUser noUser;
    private final int visitor;
    /** The columns that have a user's usual name, best first. */
    private final List<Integer> usual;

    /** @param visitor a column that holds anonymous ids even if no other holds users */
    UserColumn(InputTable table, NoUser noUser, int visitor) {
        this.visitor = visitor;
        this.table = table;
        this.names = table.columns();
        this.noUser = noUser;
        // Mixpanel and PostHog count by distinct_id, which is there whether or not $user_id is.
        boolean distinctId = names.stream().map(ColumnNames::plainEnd).anyMatch("distinctid"::equals);
        this.usual = ColumnNames.find(names, ColumnNames.USER)
                .filter(i -> i != visitor && !(distinctId && names.get(i).endsWith("$user_id")))
                .boxed()
                .toList();
    }

    /** The best column by its name alone, which is therefore not the time's. */
    int likeliest() {
        return usual.isEmpty() ? NO_COLUMN : usual.get(0);
    }

    /** Whether the anonymous ids are the best that the table has. */
    boolean areAllVisitors() {
        return visitor != NO_COLUMN && usual.isEmpty();
    }

    /** The columns that have an equal claim. One is the answer. The time and the event have {@code taken} theirs. */
    List<Integer> claimants(Set<Integer> taken, ImportWarnings warnings) {
        List<Integer> free = table.indexes()
                .filter(i -> !taken.contains(i) && !table.values(i).isEmpty())
                .boxed()
                .toList();
        if (!table.named()) {
            return free.size() == 1 ? free : List.of();
        }
        if (usual.isEmpty()) {
            return keyOfUser(free, warnings);
        }
        int best = usual.get(0);
        List<Integer> others =
                usual.stream().filter(i -> !isAnonymous(i) && disagree(best, i)).toList();
        List<Integer> equals =
                others.stream().filter(i -> rank(i) == rank(best)).toList();
        if (!others.isEmpty() && equals.isEmpty()) {
            warnings.add(
                    "the users were read from %s; %s could be them too, and gives other counts. Choose with user=NAME"
                            .formatted(Refusal.quote(names.get(best)), Refusal.quote(names.get(others.get(0)))));
        }
        return Stream.concat(Stream.of(best), equals.stream()).toList();
    }

    /** The columns in which the first rows have ids, likeliest first: those with telling names or, if none has, all. */
    List<Integer> offers(Set<Integer> taken) {
        IntPredicate open = i -> !taken.contains(i) && table.values(i).stream().anyMatch(this::isId);
        List<Integer> telling = Stream.of(
                        usual.stream().mapToInt(i -> i),
                        IntStream.of(visitor),
                        ColumnNames.find(names, ColumnNames.ADDRESS_OR_LOGIN))
                .flatMapToInt(columns -> columns)
                .filter(open)
                .boxed()
                .toList();
        return telling.isEmpty() ? byLikelihood(table.indexes().filter(open)) : telling;
    }

    Optional<Integer> standIn(int chosen, Set<Integer> taken) {
        IntStream hinted = table.indexes().filter(i -> hint(i) < HINTS.size());
        return Stream.concat(
                        offers(taken).stream().filter(i -> usual.contains(i) || i == visitor),
                        byLikelihood(hinted).stream())
                .filter(i -> !taken.contains(i)
                        && table.sample().stream()
                                .anyMatch(row -> isId(InputTable.cell(row, i)) && !isId(InputTable.cell(row, chosen))))
                .findFirst();
    }

    String example(int column) {
        return table.values(column).stream().filter(this::isId).findFirst().orElse("");
    }

    /** {@code uuid}, or {@code id} where no other column is an id, unless it seems to be the key of the row itself. */
    private List<Integer> keyOfUser(List<Integer> free, ImportWarnings warnings) {
        long ids = names.stream()
                .filter(name -> ColumnNames.plain(name).endsWith("id"))
                .count();
        int key = ColumnNames.find(names, ColumnNames.ROW_OR_USER).findFirst().orElse(NO_COLUMN);
        if (key == NO_COLUMN || (ids > 1 && ColumnNames.plainEnd(names.get(key)).equals("id"))) {
            return List.of();
        }
        List<String> values = table.values(key);
        if (values.size() > 1 && Set.copyOf(values).size() == values.size()) {
            if (free.size() > 1 && (values.size() >= ENOUGH_ROWS || isSorted(values))) {
                return List.of();
            }
            warnings.add(
                    "the users were read from %s, which differs in each of the first rows, as a row's own key would"
                            .formatted(Refusal.quote(names.get(key))));
        }
        return List.of(key);
    }

    /** By their names, and then those whose values repeat, as users' do, before those with one value or none twice. */
    private List<Integer> byLikelihood(IntStream columns) {
        Map<Integer, Integer> scores = new LinkedHashMap<>();
        columns.forEach(i -> {
            List<String> values = table.values(i);
            int different = Set.copyOf(values).size();
            int spread = different == values.size() ? 1 : different == 1 ? 2 : 0;
            int named = ColumnNames.plain(names.get(i)).endsWith("id") ? 0 : 1;
            scores.put(i, (hint(i) * 3 + spread) * 2 + named);
        });
        return scores.keySet().stream()
                .sorted(Comparator.comparing(scores::get))
                .toList();
    }

    private int hint(int column) {
        String name = ColumnNames.plainEnd(names.get(column)).replaceFirst("(?:uu)?id$|key$|no$|number$|name$", "");
        int hint = 0;
        while (hint < HINTS.size() && !name.endsWith(HINTS.get(hint))) {
            hint++;
        }
        return hint;
    }

    private boolean isAnonymous(int column) {
        return ColumnNames.ANONYMOUS.contains(ColumnNames.plainEnd(names.get(column)));
    }

    private static boolean isSorted(List<String> values) {
        if (!values.stream().allMatch(NUMBER)) {
            return false;
        }
        long rises = IntStream.range(1, values.size())
                .filter(i -> Long.parseLong(values.get(i)) > Long.parseLong(values.get(i - 1)))
                .count();
        return rises == 0 || rises == values.size() - 1;
    }

    /** Whether the rows that have both give other users by one than by the other. An id and its e-mail address agree. */
    private boolean disagree(int one, int other) {
        List<List<String>> pairs = table.sample().stream()
                .map(row -> List.of(InputTable.cell(row, one), InputTable.cell(row, other)))
                .filter(pair -> pair.stream().allMatch(this::isId))
                .distinct()
                .toList();
        return IntStream.of(0, 1)
                .anyMatch(side ->
                        pairs.stream().map(pair -> pair.get(side)).distinct().count() < pairs.size());
    }

    /** A nested field ranks below all that are not. */
    private int rank(int column) {
        boolean whole = ColumnNames.USER.contains(ColumnNames.plain(names.get(column)));
        String name = whole ? ColumnNames.plain(names.get(column)) : ColumnNames.plainEnd(names.get(column));
        int rank = 0;
        while (!ColumnNames.USER_RANKS.get(rank).contains(name)) {
            rank++;
        }
        return whole ? rank : ColumnNames.USER_RANKS.size() + rank;
    }

    private boolean isId(String cell) {
        return !cell.isEmpty() && !noUser.has(cell);
    }
}
